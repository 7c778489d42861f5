/* One build of svna. svna.cmake compiles this as C, as C++ and as CUDA, with svna's own settings and these:
 *     SUBJECT_LANES      on vectors
 *     SUBJECT_DIRECTED   the native GPU formulas, on the CPU
 *     SVNA_FLUSHING      on the device of svna_hostile.inl
 *     SUBJECT_AA         AA forms in the place of af1, and nothing else
 *     SUBJECT_HAS_TWIN   compared with the emulated twin
 *     SUBJECT_IS_TWIN    that twin */
#include "tests/svna/svna_subject.h"

#include "svna/config.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef SUBJECT_DIRECTED
#include "tests/svna/svna_directed.h"
#endif

#ifdef SUBJECT_AA
#include "svna/aa.h"
#define ANSWER_BODY "tests/svna/svna_answer_aa.inl"
enum { IS_AA = 1 };
#else
#define ANSWER_BODY "tests/svna/svna_answer.inl"
enum { IS_AA = 0 };
#endif

#ifdef SUBJECT_LANES
#define LANES_BYTES 16
#define LANES_ALWAYS_ANY 1
#define ANSWER_LANE(value) (value)[1]
#define PRIMITIVES "tests/svna/svna_lanes.inl"
#elif SVNA_FLUSHING
#define ANSWER_LANE(value) (value)
#define PRIMITIVES "tests/svna/svna_hostile.inl"
#else
#include "svna/svna.h"
#define ANSWER_LANE(value) (value)
#endif

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#ifdef PRIMITIVES
#include PRIMITIVES
#include "svna/formulas.inl"
#endif
#include ANSWER_BODY
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#ifdef PRIMITIVES
#include PRIMITIVES
#include "svna/formulas.inl"
#endif
#include ANSWER_BODY

#ifdef __CUDACC__

enum { THINNING = 8 };

static __global__ void answer_on_device(question q, answer *a) {
    q.bits == 32 ? svna_f32_answer(&q, a) : svna_f64_answer(&q, a);
}

static void require(cudaError_t status) {
    if (status == cudaSuccess) return;
    printf("CUDA: %s\n", cudaGetErrorString(status));
    exit(1);
}

static int ask(const question *q, answer *a) {
    static answer *shared; /* kept until the test ends */
    if (!shared) {
        int devices = 0;
        if (cudaGetDeviceCount(&devices) != cudaSuccess || !devices) return 0;
        require(cudaMallocHost(&shared, sizeof *shared));
    }
    *shared = *a;
    answer_on_device<<<1, 1>>>(*q, shared);
    require(cudaGetLastError());
    require(cudaDeviceSynchronize());
    *a = *shared;
    return 1;
}

#else

enum { THINNING = SVNA_FLUSHING ? 3 : 1 };

static int ask(const question *q, answer *a) {
#if SVNA_FLUSHING
    hostile_choose_eagerness();
#endif
    q->bits == 32 ? svna_f32_answer(q, a) : svna_f64_answer(q, a);
    return 1;
}

#endif

#if defined(SUBJECT_IS_TWIN)
const subject emulated_twin = {SVNA_SYMBOLS, 1, 0, IS_AA, THINNING, ask, 0};
#elif defined(SUBJECT_HAS_TWIN)
const subject tested = {SVNA_SYMBOLS, 1, 0, IS_AA, THINNING, ask, &emulated_twin};
#else
const subject tested = {SVNA_SYMBOLS, SVNA_ROUNDING != SVNA_IGNORE, SVNA_FLUSHING, IS_AA, THINNING, ask, 0};
#endif
