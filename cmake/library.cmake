# The library: `zerosieve` is shared and exports the public API; `zerosieve_static` is the same code.

add_library(zs_settings INTERFACE)
target_include_directories(zs_settings INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(zs_settings INTERFACE svna Threads::Threads PNG::PNG ZLIB::ZLIB MPFR::MPFR ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS base/*.c geometry/*.c geometry/algebra/*.c geometry/exact/*.c geometry/field/*.c geometry/read/*.c geometry/shapes/*.c
     engine/*.c engine/cpu/*.c engine/reach/*.c files/*.c meshing/*.c meshing/contour/*.c meshing/cpu/*.c meshing/edit/*.c render/*.c
     render/rays/*.c roots/*.c)
add_library(zs_objects OBJECT ${sources})
target_link_libraries(zs_objects PUBLIC zs_settings)
set_source_files_properties(base/error.c PROPERTIES COMPILE_DEFINITIONS ZS_VERSION="${PROJECT_VERSION}")
# Loops that choose between floats are vectorised only if no comparison can trap. Results are the same.
set_source_files_properties(meshing/cpu/place.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
set(objects $<TARGET_OBJECTS:zs_objects>)

# The interpreters, once for each instruction set, precision and variant.
set(sets portable)
if(ZS_AVX AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND sets avx2 avx512)
  set_source_files_properties(engine/cpu/instruction_set.c engine/cpu/words.c PROPERTIES COMPILE_DEFINITIONS ZS_HAVE_AVX)
endif()
# -O3 would only copy the loops that are already specialised, and take twice as long.
set(lane_flags -O2 -ftree-vectorize $<$<C_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
set(avx2_flags -mavx2 -mfma)
set(avx512_flags -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma)
foreach(set IN LISTS sets)
  if(NOT set STREQUAL avx512)
    add_library(zs_${set}_pruner OBJECT engine/cpu/simd/pruner.c)
    target_link_libraries(zs_${set}_pruner PRIVATE zs_settings)
    target_compile_options(zs_${set}_pruner PRIVATE ${${set}_flags} $<${ZS_OPTIMISED}:-O2>)
    target_compile_definitions(zs_${set}_pruner PRIVATE PRUNER=zs_${set}_pruner)
    list(APPEND objects $<TARGET_OBJECTS:zs_${set}_pruner>)
  endif()
  foreach(bits 32 64)
    set(variants emulated aa gradient)
    if(bits EQUAL 32 AND NOT set STREQUAL portable)
      list(APPEND variants ignore)
    endif()
    foreach(variant IN LISTS variants)
      set(table zs_${set}_${bits}_${variant})
      set(mode $<IF:$<STREQUAL:${variant},ignore>,SVNA_IGNORE,SVNA_EMULATED>)
      if(variant MATCHES "aa|gradient")
        add_library(${table} OBJECT engine/cpu/simd/${variant}_interpreters.c)
      else()
        add_library(${table} OBJECT engine/cpu/simd/interpreters.c)
      endif()
      target_link_libraries(${table} PRIVATE zs_settings)
      target_compile_options(${table} PRIVATE ${${set}_flags} "$<${ZS_OPTIMISED}:${lane_flags}>")
      target_compile_definitions(${table} PRIVATE TABLE=${table} LANE_BITS=${bits} SVNA_ROUNDING=${mode})
      list(APPEND objects $<TARGET_OBJECTS:${table}>)
    endforeach()
  endforeach()
endforeach()

if(ZS_HAVE_CUDA)
  file(GLOB sources CONFIGURE_DEPENDS engine/cuda/*.c engine/cuda/*.cu meshing/cuda/*.c meshing/cuda/*.cu
       render/rays/cuda/*.c render/rays/cuda/*.cu)
  target_sources(zs_objects PRIVATE ${sources})
  target_compile_definitions(zs_settings INTERFACE ZS_HAVE_CUDA)
  target_link_libraries(zs_settings INTERFACE CUDA::cudart_static stdc++)
  set_source_files_properties(engine/cuda/compile.c PROPERTIES COMPILE_DEFINITIONS
                              ZS_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")

  set_source_files_properties(render/rays/cuda/develop.cu PROPERTIES COMPILE_OPTIONS --fmad=false)

  # What NVRTC reads.
  file(GLOB files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" svna/*.h svna/*.inl engine/cuda/kernels/*
       geometry/*.inl geometry/field/data.h geometry/field/*.inl svna/words/*.inl engine/words/*.inl
       engine/words/run.h)
  zs_embed(zs_objects zs_engine_kernel_files ${files} geometry/ops.h geometry/route.h engine/lattice.h engine/lattice.inl
           engine/regions.h engine/prune.inl engine/prune_rules.inl engine/foresight.inl engine/sift.h
           engine/parts.h engine/gradients.inl engine/reading.h engine/reading.inl)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" meshing/cuda/kernels/*)
  zs_embed(zs_objects zs_meshing_kernel_files ${files} meshing/block.h meshing/tree.h meshing/share.h
           meshing/site.h meshing/proof.h meshing/vertex.inl meshing/census.h engine/fill.h engine/fill.inl)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" render/rays/cuda/kernels/*)
  zs_embed(zs_objects zs_ray_kernel_files ${files} render/rays/view.h render/rays/normal.h render/rays/march.inl render/rays/ray.inl
           render/rays/tree.inl)

  # The kernels of engine/cuda/stock.h.
  add_library(zs_generator STATIC $<TARGET_OBJECTS:zs_objects>)
  set_target_properties(zs_generator PROPERTIES LINKER_LANGUAGE C)
  add_executable(stock_kernels scripts/stock_kernels.c)
  target_link_libraries(stock_kernels PRIVATE zs_generator zs_settings)
  set(stocked ${ZS_STOCK_ARCHITECTURES})
  if(NOT ZS_STOCK_KERNELS OR ZS_SANITIZE)
    set(stocked "")
  endif()
  set(stock "${CMAKE_CURRENT_BINARY_DIR}/zs_stock_kernels.c")
  add_custom_command(OUTPUT "${stock}" COMMAND stock_kernels "${stock}" ${stocked} DEPENDS stock_kernels
                     COMMENT "Compiling the stock kernels" VERBATIM)
  add_library(zs_stock OBJECT "${stock}")
  target_link_libraries(zs_stock PRIVATE zs_settings)
  list(APPEND objects $<TARGET_OBJECTS:zs_stock>)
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
  # No release breaks a program that was linked against an earlier one, so the name stays.
  set_target_properties(zerosieve PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endif()
target_link_libraries(zerosieve_static PUBLIC zs_settings)
set_target_properties(zerosieve zerosieve_static PROPERTIES LINKER_LANGUAGE C)
