file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(zerosieve_program ${sources})
target_link_libraries(zerosieve_program PRIVATE zerosieve_static)
set_target_properties(zerosieve_program PROPERTIES OUTPUT_NAME zerosieve
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

set(scenes sphere torus quartic tangle gyroid curve)
list(TRANSFORM scenes REPLACE ".+" "demos/scenes/\\0.zs")
zs_embed(zerosieve_program scene_files ${scenes})

set(objects gyroid heart kummer barth tetrahedral twisted_box metaballs)
list(TRANSFORM objects REPLACE ".+" "demos/gallery/\\0.zs")
zs_embed(zerosieve_program gallery_files ${objects})
