/* The questions of words_svna.c, a thread each. NVRTC compiles this. */
#include "tests/svna/words/words_question.h"
#include "tests/svna/words/words_answer.inl"

extern "C" __global__ void zs_kernel(const question *questions, unsigned long long count, answer *answers) {
    const unsigned long long i = (unsigned long long)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) SW(test_answer)(questions + i, answers + i);
}
