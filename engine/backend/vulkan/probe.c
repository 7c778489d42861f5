/* Tries a device's arithmetic against the host's, since what a driver advertises is not enough.
 *
 * Vulkan promises that every fma which is marked NoContraction rounds alike, so a few cases tell whether all
 * are fused. It promises of doubles only a float's accuracy, so they are used only if they pass here. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "engine/backend/vulkan/device.h"

enum { TRIALS = 4 * ZS_LIST_THREADS };

#define NAME(name, value) #name,
static const char *const names[] = {ZS_PROBES(NAME)};
#undef NAME

/* A third of the operands are special. The others are random, with products that nearly cancel, or that lie
 * near a tie. The first trial has a subnormal product. */
static void invent(zs_trial *trial, uint64_t index) {
    static const double special[] = {0, -0.0, 1, -1, 0.5, 3, 0x1p100, -0x1p-100, INFINITY, -INFINITY, NAN};
    for (uint64_t k = 0; k < 3; k++) {
        const uint64_t bits = zs_cell_mix(3 * index + k);
        const double random = ldexp((double)(int64_t)(bits >> 11 << 11), (int)(bits >> 4 & 31) - 78);
        trial->in64[k] = bits % 3 ? random : special[bits / 3 % (sizeof special / sizeof *special)];
        if (index % 8 == 2) trial->in64[k] = (double)(float)trial->in64[k];
        trial->in32[k] = index ? (float)trial->in64[k] : k < 2 ? 0x1p-70f : 0;
    }
    if (index % 2 == 0) return;
    trial->in64[2] = -trial->in64[0] * trial->in64[1];
    trial->in32[2] = -trial->in32[0] * trial->in32[1];
}

/* A result below the least normal number may be flushed, and a zero may have either sign. */
static bool agree(double got, double right, double tiny) {
    return got == right || (isnan(got) && isnan(right)) || (fabs(right) < tiny && fabs(got) <= tiny);
}

/* Each returns a bit for each operation that is wrong. */
#define TRY(name, value)                                                                                     \
    wrong |= (unsigned)!agree(out[ZS_PROBE_##name], (__typeof__(a))(value), tiny) << ZS_PROBE_##name;
#define DEFINE_CHECK(bits, T, least)                                                                         \
    static unsigned wrong_in_f##bits(const zs_trial *trial) {                                                \
        const T a = trial->in##bits[0], b = trial->in##bits[1], c = trial->in##bits[2],                      \
                *out = trial->out##bits;                                                                     \
        const double tiny = least;                                                                           \
        unsigned wrong = 0;                                                                                  \
        ZS_PROBES(TRY)                                                                                       \
        return wrong & ~(fabs((double)a) < FLT_MIN ? 1u << ZS_PROBE_conversion : 0);                         \
    }
#define ZS_PROBED(name) name##f
DEFINE_CHECK(32, float, FLT_MIN)
#undef ZS_PROBED
#define ZS_PROBED(name) name
DEFINE_CHECK(64, double, DBL_MIN)

typedef struct findings {
    unsigned wrong32, wrong64;
    bool scans, orders;
} findings;

/* The trials lie in the staging buffer, which nothing else uses yet. */
static zs_status run_trials(zs_vulkan_device *device, findings *found) {
    zs_trial *trials = memset(device->staging.mapped, 0, TRIALS * sizeof *trials);
    for (uint64_t i = 0; i < TRIALS; i++) invent(&trials[i], i);
    const zs_kernel_recipe recipe = {.name = "probe", .library = "lists", .threads = ZS_LIST_THREADS};
    zs_pipeline *pipeline = NULL;
    ZS_TRY(zs_pipeline_get(device, &recipe, &pipeline));
    pipeline->users--;
    const zs_dispatch dispatch = {.job = {&device->staging.address, sizeof(uint64_t)},
                                  .groups = TRIALS / ZS_LIST_THREADS};
    ZS_TRY(zs_stream_dispatch(device, pipeline, dispatch));
    ZS_TRY(zs_stream_finish(device));
    *found = (findings){.scans = true};
    for (uint32_t i = 0; i < TRIALS; i++) {
        const uint32_t thread = i % ZS_LIST_THREADS;
        found->wrong32 |= wrong_in_f32(&trials[i]);
        found->wrong64 |= wrong_in_f64(&trials[i]);
        found->scans &= trials[i].scanned == thread * (thread - 1) / 2;
    }
    found->orders = trials[0].least == -INFINITY && trials[0].most == INFINITY;
    device->flushes = trials[0].out32[ZS_PROBE_multiplication] == 0 || trials[0].out32[ZS_PROBE_fma] == 0;
    return ZS_OK;
}

/* Gives up the first of the device's own operations that may be at fault. Returns false if there is none. */
static bool ask_for_less(zs_arithmetic_choice *choice, findings found) {
    const unsigned fma = 1u << ZS_PROBE_fma;
    const zs_arithmetic_choice before = *choice;
    if (found.wrong32 & fma) choice->fuses_f32 = false;
    if (found.wrong64 & fma) choice->fuses_f64 = false;
    if (found.wrong64 & ~fma || memcmp(&before, choice, sizeof before) == 0)
        choice->has_f64 = choice->fuses_f64 = false;
    return memcmp(&before, choice, sizeof before) != 0;
}

/* ZEROSIEVE_VULKAN_PLAIN=1 asks for nothing but what Vulkan promises, and =f64 does without the device's
 * doubles. So any device can test that code. */
zs_status zs_vulkan_probe(zs_vulkan_device *device) {
    const char *plain = getenv("ZEROSIEVE_VULKAN_PLAIN");
    const bool trusts = !plain || strcmp(plain, "1") != 0,
               has_f64 = trusts && !(plain && strcmp(plain, "f64") == 0) && device->adapter->has_f64;
    device->arithmetic = (zs_arithmetic_choice){trusts, has_f64, has_f64};
    findings found;
    do ZS_TRY(run_trials(device, &found));
    while ((found.wrong32 || found.wrong64) && ask_for_less(&device->arithmetic, found));
    const char *name = device->adapter->properties.deviceName;
    if (!found.scans)
        return ZS_FAIL(ZS_NO_DEVICE, "cannot use the Vulkan device %s: its subgroups are not runs of threads",
                       name);
    if (!found.orders)
        return ZS_FAIL(ZS_NO_DEVICE, "cannot use the Vulkan device %s: its atomic operations are wrong",
                       name);
    if (!found.wrong32 && !found.wrong64) return ZS_OK;
    return ZS_FAIL(ZS_NO_DEVICE, "cannot use the Vulkan device %s: its %s in %s is not IEEE 754's", name,
                   names[zs_lowest_bit(found.wrong32 ? found.wrong32 : found.wrong64)],
                   found.wrong32 ? "f32" : "f64");
}
