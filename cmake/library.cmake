# The library: `zerosieve` is shared and exports the public API; `zerosieve_static` is the same code.

add_library(zs_settings INTERFACE)
target_include_directories(zs_settings INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(zs_settings INTERFACE svna Threads::Threads PNG::PNG ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS base/*.c geometry/*.c geometry/read/*.c engine/*.c engine/cpu/*.c
     meshing/*.c meshing/cpu/*.c render/*.c)
add_library(zs_objects OBJECT ${sources})
target_link_libraries(zs_objects PUBLIC zs_settings)
set_source_files_properties(base/error.c PROPERTIES COMPILE_DEFINITIONS ZS_VERSION="${PROJECT_VERSION}")
set(objects $<TARGET_OBJECTS:zs_objects>)

add_library(zerosieve SHARED ${objects})
add_library(zerosieve_static STATIC ${objects})
target_link_libraries(zerosieve PUBLIC svna PRIVATE zs_settings)
target_include_directories(zerosieve PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(zerosieve_static PUBLIC zs_settings)
set_target_properties(zerosieve zerosieve_static PROPERTIES LINKER_LANGUAGE C)
