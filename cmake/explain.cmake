# Explanations, and bounds in narrow formats.

file(GLOB sources CONFIGURE_DEPENDS engine/explain/*.c)
target_sources(zs_objects PRIVATE ${sources})
