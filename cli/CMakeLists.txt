file(GLOB sources CONFIGURE_DEPENDS *.c bench/*.c commands/*.c view/*.c)
list(FILTER sources EXCLUDE REGEX "window\\.c$")
add_library(zs_commands OBJECT ${sources})
target_link_libraries(zs_commands PUBLIC zs_settings)

# The viewer needs SDL2's headers to build, and loads its library only when it opens a window.
find_path(ZS_SDL_INCLUDE_DIR SDL2/SDL.h DOC "The folder that holds SDL2/SDL.h, or OFF to leave out the viewer")
if(ZS_SDL_INCLUDE_DIR)
  target_sources(zs_commands PRIVATE view/window.c)
  target_include_directories(zs_commands SYSTEM PRIVATE "${ZS_SDL_INCLUDE_DIR}")
else()
  target_sources(zs_commands PRIVATE view/no_window.c)
  message(STATUS "No headers of SDL2 (Debian: libsdl2-dev), so `zerosieve view` will not open a window")
endif()

set(scenes sphere torus quartic tangle gyroid curve)
list(TRANSFORM scenes REPLACE ".+" "demos/scenes/\\0.zs")
zs_embed(zs_commands scene_files ${scenes})

set(objects gyroid heart kummer barth tetrahedral twisted_box metaballs)
list(TRANSFORM objects REPLACE ".+" "demos/gallery/\\0.zs")
zs_embed(zs_commands gallery_files ${objects})
zs_embed(zs_commands chart_script bench/chart.py)

# The program at the top of the build folder has the library inside it, so it can be copied anywhere. The one
# that is installed uses the shared library. That exports only the public API, so this program compiles its own
# copy of the helpers that it shares with the library; scripts/include_direction.py lists their headers.
function(zs_program target name process)
  add_executable(${target} ${process})
  add_executable(${target}_installed EXCLUDE_FROM_ALL ${process} ../base/digits.c ../base/os/path.c)
  target_link_libraries(${target} PRIVATE zs_commands zerosieve_static ${ARGN})
  target_link_libraries(${target}_installed PRIVATE $<TARGET_OBJECTS:zs_commands> zerosieve ${CMAKE_DL_LIBS} ${ARGN})
  target_link_libraries(${target}_installed PRIVATE MPFR::MPFR Unistring::Unistring Threads::Threads)
  add_dependencies(${target}_installed zs_commands)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  set_target_properties(${target}_installed PROPERTIES OUTPUT_NAME ${name})
  if(ZS_INSTALL)
    set_target_properties(${target}_installed PROPERTIES EXCLUDE_FROM_ALL OFF)
  endif()
endfunction()

zs_program(zerosieve_program zerosieve process/alone.c)

option(ZS_MPI "Also build zerosieve-mpi, if MPI is installed" ${PROJECT_IS_TOP_LEVEL})
if(ZS_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(ZS_MPI AND MPI_C_FOUND)
  zs_program(zerosieve_mpi zerosieve-mpi process/rank.c MPI::MPI_C)
elseif(ZS_MPI)
  message(STATUS "No MPI, so no zerosieve-mpi")
endif()
