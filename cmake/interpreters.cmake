# The CPU's interpreters, compiled once for each instruction set, precision and variant. Their objects are appended
# to `objects`.

set(avx2_flags -mavx2 -mfma)
set(avx512_flags -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma)

set(sets portable)
if(ZS_AVX AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND sets avx2 avx512)
  if(ZS_NATIVE)
    include(CheckCSourceRuns)
    foreach(set avx2 avx512)
      list(TRANSFORM ${set}_flags REPLACE "-m(.+)" "__builtin_cpu_supports(\"\\1\")" OUTPUT_VARIABLE questions)
      list(JOIN questions " && " questions)
      check_c_source_runs("int main(void) { return !(${questions}); }" ZS_HOST_RUNS_${set})
      if(ZS_HOST_RUNS_${set})
        set(sets ${set})
      endif()
    endforeach()
  endif()
endif()

# zs_interpreter(NAME SOURCE SET [DEFINE MACRO...] [OPTIMISE OPTION...]) compiles a file of simd/ for one set.
macro(zs_interpreter name source set)
  cmake_parse_arguments(interpreter "" "" "DEFINE;OPTIMISE" ${ARGN})
  add_library(${name} OBJECT engine/backend/cpu/simd/${source})
  target_link_libraries(${name} PRIVATE zs_settings)
  target_compile_definitions(${name} PRIVATE ${interpreter_DEFINE})
  target_compile_options(${name} PRIVATE ${${set}_flags} "$<${ZS_OPTIMISED}:${interpreter_OPTIMISE}>")
  list(APPEND objects $<TARGET_OBJECTS:${name}>)
endmacro()

# -O3 would only copy the loops that are already specialised, and take twice as long.
set(lane_flags -O2 -ftree-vectorize $<$<C_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
foreach(set IN LISTS sets)
  string(TOUPPER ZS_HAVE_${set} macro)
  set_property(SOURCE engine/backend/cpu/instruction_set.c APPEND PROPERTY COMPILE_DEFINITIONS ${macro})
  foreach(bits 32 64)
    set(variants emulated aa gradient)
    if(bits EQUAL 32 AND NOT set STREQUAL portable)
      list(APPEND variants ignore)
    endif()
    foreach(variant IN LISTS variants)
      set(table zs_${set}_${bits}_${variant})
      set(source interpreters.c)
      if(variant MATCHES "aa|gradient")
        set(source ${variant}_interpreters.c)
      endif()
      zs_interpreter(${table} ${source} ${set} OPTIMISE ${lane_flags} DEFINE TABLE=${table} LANE_BITS=${bits}
                     SVNA_ROUNDING=$<IF:$<STREQUAL:${variant},ignore>,SVNA_IGNORE,SVNA_EMULATED>)
    endforeach()
  endforeach()
endforeach()

# The pruner and the double words take one cell at a time, so their code for AVX2 serves AVX-512 too.
list(TRANSFORM sets REPLACE avx512 avx2 OUTPUT_VARIABLE scalar_sets)
list(REMOVE_DUPLICATES scalar_sets)
foreach(set IN LISTS scalar_sets)
  zs_interpreter(zs_${set}_pruner pruner.c ${set} OPTIMISE -O2 DEFINE PRUNER=zs_${set}_pruner)
  # On x86 without the instruction, time goes to calls of fma, which no optimising saves.
  set(level -O2)
  if(set STREQUAL portable AND avx2 IN_LIST sets)
    set(level -O1)
  endif()
  foreach(bits 32 64)
    zs_interpreter(zs_${set}_${bits}_words double_word_interpreter.c ${set} OPTIMISE ${level} -fno-tree-vectorize
                   DEFINE INTERPRETER=zs_${set}_${bits}_words SVNA_ONLY_BITS=${bits} SVNA_NO_FORCED_INLINE)
  endforeach()
endforeach()
