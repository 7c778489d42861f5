# The library: `zerosieve` is shared and exports the public API; `zerosieve_static` is the same code.

add_library(zs_settings INTERFACE)
target_include_directories(zs_settings INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(zs_settings INTERFACE svna Threads::Threads PNG::PNG Minizip::Minizip MPFR::MPFR
                      Unistring::Unistring ZLIB::ZLIB ${ZS_READER_LIBRARIES} ${CMAKE_DL_LIBS})

set(folders base geometry engine meshing queries render solver)
list(TRANSFORM folders APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${patterns})
list(FILTER sources EXCLUDE REGEX "/(simd|cuda|codegen|vulkan)/")
add_library(zs_objects OBJECT ${sources})
target_link_libraries(zs_objects PUBLIC zs_settings)
set_source_files_properties(base/error.c PROPERTIES COMPILE_DEFINITIONS ZS_VERSION="${PROJECT_VERSION}")
# Loops that choose between floats are vectorised only if no comparison can trap. Results are the same.
set_source_files_properties(
  engine/backend/cpu/tuned/vertices.c geometry/data/blobs/methods.c geometry/data/field/store.c
  geometry/data/mesh/methods.c geometry/data/network/methods.c meshing/voxels/vertices.c
  PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
set_source_files_properties(geometry/eval/fine.c queries/explain/stepper.c PROPERTIES COMPILE_OPTIONS
                            $<${ZS_OPTIMISED}:-O1>)
# No vector leaves that file, so it does not matter how other code would pass one.
set_source_files_properties(engine/backend/cpu/plain_kernels.c PROPERTIES COMPILE_OPTIONS -Wno-psabi)
set(objects $<TARGET_OBJECTS:zs_objects>)

include(cmake/interpreters.cmake)
include(cmake/font.cmake)

include(cmake/vulkan.cmake)

if(ZS_HAVE_CUDA)
  file(GLOB sources CONFIGURE_DEPENDS engine/backend/codegen/*.c engine/backend/cuda/*.c engine/backend/cuda/*.cu
       engine/backend/cuda/tuned/*.cu)
  target_sources(zs_objects PRIVATE ${sources})
  target_compile_definitions(zs_settings INTERFACE ZS_HAVE_CUDA)
  target_link_libraries(zs_settings INTERFACE CUDA::cudart_static stdc++)
  set_source_files_properties(engine/backend/cuda/compile.c PROPERTIES COMPILE_DEFINITIONS
                              ZS_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")

  # Kernel bodies must give the host's bits.
  set_source_files_properties(engine/backend/cuda/plain_kernels.cu PROPERTIES COMPILE_OPTIONS --fmad=false)

  # What NVRTC reads.
  file(GLOB files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" svna/*.h svna/*.inl svna/words/*.inl
       geometry/eval/*.inl geometry/data/*.inl geometry/data/*/*.inl geometry/data/*/data.h
       engine/kernels/* engine/prune/*.inl
       engine/precision/double_word/*.inl engine/backend/cuda/kernels/* engine/backend/cuda/tuned/kernels/*
       meshing/*/kernels/* render/rays/kernels/*)
  zs_embed(zs_objects zs_engine_kernel_files ${files} geometry/graph/ops.h geometry/tape/route.h
           geometry/data/view.h engine/prune/regions.h engine/precision/double_word/run.h
           engine/backend/portable.h engine/backend/gpu/answers.inl engine/backend/gpu/tiles.h)

  # The kernels of engine/backend/cuda/precompiled.h.
  add_library(zs_generator STATIC $<TARGET_OBJECTS:zs_objects>)
  set_target_properties(zs_generator PROPERTIES LINKER_LANGUAGE C)
  add_executable(precompile_kernels scripts/precompile_kernels.c)
  target_link_libraries(precompile_kernels PRIVATE zs_generator zs_settings)
  set(precompiled ${ZS_STOCK_ARCHITECTURES})
  if(NOT ZS_STOCK_KERNELS OR ZS_SANITIZE)
    set(precompiled "")
  endif()
  set(table "${CMAKE_CURRENT_BINARY_DIR}/zs_precompiled_kernels.c")
  add_custom_command(OUTPUT "${table}" COMMAND precompile_kernels "${table}" ${precompiled} DEPENDS precompile_kernels
                     COMMENT "Precompiling the GPU interpreters" VERBATIM)
  add_library(zs_precompiled OBJECT "${table}")
  target_link_libraries(zs_precompiled PRIVATE zs_settings)
  list(APPEND objects $<TARGET_OBJECTS:zs_precompiled>)
endif()

add_library(zerosieve SHARED ${objects})
add_library(zerosieve_static STATIC ${objects})
add_library(zerosieve::zerosieve ALIAS zerosieve)
add_library(zerosieve::static ALIAS zerosieve_static)
target_link_libraries(zerosieve PUBLIC svna PRIVATE $<BUILD_INTERFACE:zs_settings>)
target_include_directories(zerosieve PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_options(zerosieve PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map"
                    LINKER:--as-needed)
set_target_properties(zerosieve PROPERTIES LINK_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/exports.map")
if(NOT SKBUILD) # a wheel cannot hold links
  # Raise this whenever a public struct or function changes. It is also the file's name, so that installing
  # does not overwrite the library that older programs load.
  set_target_properties(zerosieve PROPERTIES SOVERSION 1)
endif()
target_link_libraries(zerosieve_static PUBLIC zs_settings)
set_target_properties(zerosieve zerosieve_static PROPERTIES LINKER_LANGUAGE C)
