/* Compiles the kernels that evaluate f, in f32. */
#define SVNA_ONLY_BITS 32
#include "engine/backend/cpu/question_kernels.inl"
