/* Independent multiply-adds, of which a card issues one for each scheduler and cycle. */
#include "bench/rates.h"

extern "C" __global__ void __launch_bounds__(ZS_THREADS) zs_kernel(float factor, float *sink) {
    float chains[RATE_CHAINS], sum = 0;
#pragma unroll
    for (int k = 0; k < RATE_CHAINS; k++) chains[k] = (float)(threadIdx.x + k);
#pragma unroll 32
    for (int step = 0; step < RATE_STEPS; step++)
#pragma unroll
        for (int k = 0; k < RATE_CHAINS; k++) chains[k] = __fmaf_rn(chains[k], factor, 1.0f);
#pragma unroll
    for (int k = 0; k < RATE_CHAINS; k++) sum += chains[k];
    if (sum < 0) *sink = sum;
}
