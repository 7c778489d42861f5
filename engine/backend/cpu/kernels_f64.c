/* Compiles the kernels that evaluate f, in f64. */
#define SVNA_ONLY_BITS 64
#include "engine/backend/cpu/question_kernels.inl"
