# Double words in the engine. Their interpreter takes a cell at a time, and wants only fused multiply-adds of an
# instruction set, so AVX2's serves AVX-512 too.

file(GLOB sources CONFIGURE_DEPENDS engine/words/*.c)
target_sources(zs_objects PRIVATE ${sources})

foreach(set IN LISTS sets)
  if(set STREQUAL avx512)
    continue()
  endif()
  foreach(bits 32 64)
    set(interpreter zs_${set}_${bits}_words)
    add_library(${interpreter} OBJECT engine/cpu/simd/word_interpreter.c)
    target_link_libraries(${interpreter} PRIVATE zs_settings)
    target_compile_definitions(${interpreter} PRIVATE INTERPRETER=${interpreter} SVNA_ONLY_BITS=${bits}
                               SVNA_NO_FORCED_INLINE)
    # Without the instruction, time goes to calls of fma, which no optimising saves.
    set(level -O2)
    if(set STREQUAL portable AND avx2 IN_LIST sets)
      set(level -O1)
    endif()
    target_compile_options(${interpreter} PRIVATE ${${set}_flags} $<${ZS_OPTIMISED}:${level}> -fno-tree-vectorize)
    foreach(library zerosieve zerosieve_static)
      target_sources(${library} PRIVATE $<TARGET_OBJECTS:${interpreter}>)
    endforeach()
  endforeach()
endforeach()
set_source_files_properties(geometry/fine.c PROPERTIES COMPILE_OPTIONS $<${ZS_OPTIMISED}:-O1>)
