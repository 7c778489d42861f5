file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(zs_commands OBJECT ${sources})
target_link_libraries(zs_commands PUBLIC zerosieve_static)

set(scenes sphere torus quartic tangle gyroid curve)
list(TRANSFORM scenes REPLACE ".+" "demos/scenes/\\0.zs")
zs_embed(zs_commands scene_files ${scenes})

set(objects gyroid heart kummer barth tetrahedral twisted_box metaballs)
list(TRANSFORM objects REPLACE ".+" "demos/gallery/\\0.zs")
zs_embed(zs_commands gallery_files ${objects})

function(zs_program target name process)
  add_executable(${target} ${process})
  target_link_libraries(${target} PRIVATE zs_commands ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()

zs_program(zerosieve_program zerosieve process/alone.c)

option(ZS_MPI "Also build zerosieve-mpi, if MPI is installed" ON)
if(ZS_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(ZS_MPI AND MPI_C_FOUND)
  zs_program(zerosieve_mpi zerosieve-mpi process/rank.c MPI::MPI_C)
elseif(ZS_MPI)
  message(STATUS "No MPI, so no zerosieve-mpi")
endif()
