/* How much a thread of rates.cu does. */
#ifndef ZS_BENCH_RATES_H
#define ZS_BENCH_RATES_H

enum { RATE_CHAINS = 8, RATE_STEPS = 2048 };

#endif
