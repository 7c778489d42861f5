# svna's tests: each program runs on each subject, which is one way of building svna (svna_subject.c).

set(svna_programs containment accuracy cases)
set(svna_emulated SVNA_ROUNDING=SVNA_EMULATED)

foreach(program IN LISTS svna_programs)
  add_library(svna_${program} OBJECT svna_${program}.c)
  target_link_libraries(svna_${program} PUBLIC svna MPFR::MPFR m)
endforeach()

# The plain emulated builds, with which others are compared bit for bit.
set(svna_aa SUBJECT_AA SVNA_AA_CAPACITY=4 SVNA_SYMBOLS=6) # more inputs than a form holds
foreach(twin svna_twin svna_aa_twin)
  add_library(${twin} STATIC svna_subject.c)
  target_compile_definitions(${twin} PRIVATE SUBJECT_IS_TWIN SVNA_NO_FORCED_INLINE SVNA_SHARE_CODE ${svna_emulated})
  target_compile_options(${twin} PRIVATE -O0)
  target_link_libraries(${twin} PUBLIC svna m)
endforeach()
target_compile_definitions(svna_aa_twin PRIVATE ${svna_aa})

# svna_subject(NAME [INLINED] [SOURCE FILE] [DEFINE MACRO...] [OPTIONS OPTION...] [PROGRAMS PROGRAM...])
# Forcing the small functions inline is slow to compile, so only an INLINED subject does it.
function(svna_subject name)
  cmake_parse_arguments(subject "INLINED" "SOURCE" "DEFINE;OPTIONS;PROGRAMS" ${ARGN})
  if(ZS_SANITIZE AND name MATCHES "(contracted|directed|ignore)$") # these differ from the others only in rounding
    return()
  endif()
  if(NOT subject_SOURCE)
    set(subject_SOURCE svna_subject.c)
  endif()
  if(NOT subject_PROGRAMS)
    set(subject_PROGRAMS ${svna_programs})
  endif()
  if(NOT subject_INLINED)
    list(APPEND subject_DEFINE SVNA_NO_FORCED_INLINE)
  endif()
  set(twin svna_twin)
  if(SUBJECT_AA IN_LIST subject_DEFINE)
    set(twin svna_aa_twin)
    list(REMOVE_ITEM subject_PROGRAMS accuracy) # it asks nothing of forms
  endif()
  set(labels svna)
  if(subject_SOURCE MATCHES "\\.cu$")
    list(APPEND labels cuda)
    set(runtime $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
  endif()
  add_library(svna_${name} STATIC ${subject_SOURCE})
  target_compile_definitions(svna_${name} PRIVATE SVNA_SHARE_CODE ${subject_DEFINE})
  target_compile_options(svna_${name} PRIVATE ${subject_OPTIONS})
  target_link_libraries(svna_${name} PUBLIC ${twin} ${runtime})
  foreach(program IN LISTS subject_PROGRAMS)
    set(test svna_${program}_${name})
    add_executable(test_${test})
    target_link_libraries(test_${test} PRIVATE svna_${program} svna_${name})
    add_test(NAME ${test} COMMAND test_${test})
    set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${labels}")
  endforeach()
endfunction()

# Contraction needs a fused multiply-add, which x86 has only on request and not on every CPU.
include(CheckCSourceRuns)
if(NOT CMAKE_CROSSCOMPILING)
  check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"fma\"); }" SVNA_HOST_HAS_X86_FMA)
endif()
if(SVNA_HOST_HAS_X86_FMA)
  set(svna_fma -mfma)
endif()

# The twin is the plain emulated build, so what passes here passes for it too.
svna_subject(contracted INLINED DEFINE SUBJECT_HAS_TWIN OPTIONS -O2 ${svna_fma} -ffp-contract=fast)
svna_subject(lanes DEFINE SUBJECT_HAS_TWIN SUBJECT_LANES OPTIONS -O1 -ffp-contract=off)
svna_subject(ignore DEFINE SVNA_ROUNDING=SVNA_IGNORE OPTIONS -O1)
svna_subject(directed DEFINE SUBJECT_DIRECTED OPTIONS -O0)
svna_subject(flushing DEFINE SVNA_FLUSHING=1 OPTIONS -O1 -ffp-contract=off)
svna_subject(emulated_32_symbols PROGRAMS containment DEFINE SVNA_SYMBOLS=32 ${svna_emulated} OPTIONS -O0)
svna_subject(directed_32_symbols PROGRAMS containment DEFINE SVNA_SYMBOLS=32 SUBJECT_DIRECTED OPTIONS -O0)
svna_subject(aa_contracted DEFINE ${svna_aa} SUBJECT_HAS_TWIN OPTIONS -O1 ${svna_fma} -ffp-contract=fast)
svna_subject(aa_directed DEFINE SUBJECT_AA SVNA_SYMBOLS=12 SUBJECT_DIRECTED OPTIONS -O0)
svna_subject(aa_ignore PROGRAMS cases DEFINE ${svna_aa} SVNA_ROUNDING=SVNA_IGNORE OPTIONS -O0)

# svna_program(NAME SOURCE) is a test that includes svna itself.
function(svna_program name source)
  add_executable(test_${name} ${source})
  target_compile_options(test_${name} PRIVATE -O0 -Wall -Wextra -Wshadow)
  target_link_libraries(test_${name} PRIVATE svna MPFR::MPFR)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES LABELS svna)
endfunction()

svna_program(svna_aa svna_aa.c)
svna_program(svna_corrected svna_corrected.c)
svna_program(svna_piecewise svna_piecewise.c)
svna_program(svna_generic svna_generic.c)
set(svna_tools "CC=${CMAKE_C_COMPILER}" CXX=)

if(CMAKE_CXX_COMPILER)
  svna_subject(cxx SOURCE svna_subject_cxx.cpp PROGRAMS cases DEFINE SUBJECT_HAS_TWIN
               OPTIONS -O0 -Wall -Wextra -Wshadow)
  svna_program(svna_operators svna_operators.cpp)
  list(APPEND svna_tools "CXX=${CMAKE_CXX_COMPILER}")
  set_target_properties(svna_cxx test_svna_operators PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
endif()

# These are compiled wherever there is a toolkit, and skipped where there is no GPU. They ship PTX alone,
# which spares compiling them for every architecture.
if(ZS_HAVE_CUDA)
  svna_subject(gpu_native SOURCE svna_subject_gpu.cu)
  svna_subject(gpu_emulated SOURCE svna_subject_gpu.cu DEFINE SUBJECT_HAS_TWIN ${svna_emulated})
  svna_subject(gpu_aa_emulated SOURCE svna_subject_gpu.cu DEFINE ${svna_aa} SUBJECT_HAS_TWIN ${svna_emulated})
  set_target_properties(svna_gpu_native svna_gpu_emulated svna_gpu_aa_emulated
                        PROPERTIES CUDA_STANDARD 17 CUDA_ARCHITECTURES 75-virtual)
  list(APPEND svna_tools "NVCC=${CMAKE_CUDA_COMPILER}")
  if(TARGET CUDA::nvrtc)
    list(APPEND svna_tools "NVRTC=$<TARGET_FILE:CUDA::nvrtc>")
  endif()
endif()

add_test(NAME svna_compiles COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/svna_compiles.py")
set_tests_properties(svna_compiles PROPERTIES LABELS svna ENVIRONMENT "${svna_tools}")

# The long test, on one f32 in 4099. With no argument it takes them all.
add_executable(test_svna_sweep svna_sweep.c)
target_compile_options(test_svna_sweep PRIVATE -O2 ${svna_fma} -ffp-contract=off -fno-math-errno)
target_link_libraries(test_svna_sweep PRIVATE svna MPFR::MPFR Threads::Threads m)
target_compile_definitions(test_svna_sweep PRIVATE SVNA_SHARE_CODE)
add_test(NAME svna_sweep COMMAND test_svna_sweep 4099)
set_tests_properties(svna_sweep PROPERTIES LABELS svna)

zs_add_test(words_svna words/words_svna.c words/words_subject.c CUDA)
set_source_files_properties(words/words_subject.c PROPERTIES COMPILE_DEFINITIONS SVNA_NO_FORCED_INLINE
                            COMPILE_OPTIONS "-O1;${svna_fma};-ffp-contract=fast") # the digest must survive contraction
set_property(TEST words_svna words_svna_cuda APPEND PROPERTY LABELS svna)
if(ZS_HAVE_CUDA)
  zs_embed(test_words_svna words_test_files tests/svna/words/words_kernel.cu tests/svna/words/words_question.h
           tests/svna/words/words_answer.inl)
endif()
