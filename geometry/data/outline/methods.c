#include "geometry/data/methods.h"

#include "base/hash_map.h"
#include "geometry/data/outline/outline.h"

static double cached_distance(const zs_outline_data *data, const double p[2], unsigned *nearest);
#define ZS_OUTLINE_DISTANCE cached_distance

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "geometry/data/outline/body.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "geometry/data/outline/body.inl"

enum { CACHE_BITS = 9 };

/* Cells and points that differ only in z ask for the same distance, and mostly soon after each other. */
static double cached_distance(const zs_outline_data *data, const double p[2], unsigned *nearest) {
    static _Thread_local struct entry {
        uint64_t serial, x, y;
        double value;
        unsigned nearest;
    } cache[1 << CACHE_BITS];
    const uint64_t x = svna_f64_to_bits(p[0]), y = svna_f64_to_bits(p[1]);
    struct entry *entry = &cache[zs_key_hash((zs_key){x + data->serial, y}) >> (64 - CACHE_BITS)];
    if (entry->serial != data->serial || entry->x != x || entry->y != y) {
        const double value = zs_outline_distance(data, p, nearest);
        *entry = (struct entry){data->serial, x, y, value, *nearest};
    }
    *nearest = entry->nearest;
    return entry->value;
}

ZS_DEFINE_METHODS(outline, 32, float)
ZS_DEFINE_METHODS(outline, 64, double)

/* It needs no Taylor model, since the adaptive mesher takes its edges as planes. */
const zs_data_kind zs_outline_kind = {"outline",
                                      {patches32, partials32, values32},
                                      {patches64, partials64, values64},
                                      .structure = &zs_outline_structure};
