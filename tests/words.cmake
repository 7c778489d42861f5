# Tests of double words.

zs_add_test(words_svna words_svna.c words_subject.c LIBS MPFR::MPFR CUDA)
set_source_files_properties(words_subject.c PROPERTIES COMPILE_DEFINITIONS SVNA_NO_FORCED_INLINE
                            COMPILE_OPTIONS "-O1;${svna_fma};-ffp-contract=fast") # the digest must survive contraction
set_property(TEST words_svna words_svna_cuda APPEND PROPERTY LABELS svna)
if(ZS_HAVE_CUDA)
  zs_embed(test_words_svna words_test_files tests/words_kernel.cu tests/words_question.h tests/words_answer.inl)
endif()
zs_add_test(words_engine words_engine.c LIBS MPFR::MPFR CUDA)
zs_add_python_test(cli_precision CUDA)
