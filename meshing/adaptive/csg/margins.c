/* Puts the atoms in general position. Levels of one function that nearly coincide become one atom, so parts
 * that touch are joined and a flush hole is open. Each atom then gets a margin of its own. */
#include "meshing/adaptive/csg/steps.h"

#include <string.h>

/* Levels within this many margins are merged, so the moved surfaces of two atoms never meet. */
enum { MERGED_MARGINS = 6, SAMPLES = 5 };

typedef struct ranked_atom {
    uint32_t function, index;
    double level;
} ranked_atom;

static int compare_atoms(const void *left, const void *right) {
    const ranked_atom *a = left, *b = right;
    if (a->function != b->function) return a->function < b->function ? -1 : 1;
    return (a->level > b->level) - (a->level < b->level);
}

static double random_fraction(uint64_t seed, uint64_t index) {
    return (double)(zs_key_hash((zs_key){seed + 1, index + 1}) >> 11) * 0x1p-53;
}

/* Estimates how steep each function is, as the least of a few samples. A poor estimate only costs work, since
 * the proof charges each leaf for the margins as they are there. */
static zs_status find_steepness(const zs_csg *f, double *steepness) {
    zs_taylor *values = calloc(f->steps.count, sizeof *values);
    zs_step *steps = calloc(f->steps.count, sizeof *steps);
    const zs_status status = values && steps ? ZS_OK : ZS_FAIL_MEMORY();
    const double radius = 0x1p-24;
    for (int i = 0; i < 3 * SAMPLES && status == ZS_OK; i += 3) {
        vec point;
        for (int k = 0; k < 3; k++) point.at[k] = f->half.at[k] * (1.8 * random_fraction(0, i + k) - 0.9);
        memcpy(steps, f->steps.items, f->steps.count * sizeof *steps);
        for (uint32_t j = 0; j < f->steps.count; j++) {
            if (steps[j].op >= ZS_STEP_ATOM) continue;
            (void)zs_step_enclose(f, steps, j, point, (vec){{radius, radius, radius}}, values);
            const double *slope = values[j].slope;
            const double sample = hypot(hypot(slope[0], slope[1]), slope[2]) / radius;
            if (sample > 0 && isfinite(sample) && (steepness[j] == 0 || sample < steepness[j]))
                steepness[j] = sample;
        }
    }
    for (uint32_t j = 0; j < f->steps.count;
         j++) /* A function of plateaus rises across the box by its range. */
        if (steepness[j] == 0)
            steepness[j] = zs_is_bounded(f->ranges.items[j]) ? zs_width(f->ranges.items[j]) : 1;
    free(values);
    free(steps);
    return status;
}

/* Treats the atoms of one function, in the order of their levels. `same` gets the atom that stands for each.
 */
static void merge_levels(zs_csg *f, const ranked_atom *ranked, uint32_t count, double margin, uint64_t seed,
                         uint32_t *same) {
    const double top = ranked[count - 1].level;
    margin = fmax(margin, 0x1p-40 * fmax(fabs(ranked[0].level), fabs(top)) + 0x1p-900);
    zs_atom *kept = NULL;
    for (uint32_t i = 0; i < count; i++) {
        zs_atom *atom = &f->atoms.items[ranked[i].index];
        const double gap = kept ? atom->level - kept->level : (double)INFINITY;
        if (kept && gap <= MERGED_MARGINS * margin) {
            kept->slack = fmax(kept->slack, gap + margin);
            kept->spread = gap + margin / 4096;
            if (gap > margin / 16 && f->steps.items[kept->function].op == ZS_STEP_LINEAR) f->plane_margin = 0;
        } else {
            if (kept) kept->spacing = fmin(kept->spacing, gap);
            kept = atom;
            kept->margin = margin * (0.75 + 0.25 * random_fraction(seed, ranked[i].index));
            kept->slack =
                (1 + abs(kept->bias) +
                 (f->direct && f->steps.items[kept->function].op == ZS_STEP_DIRECT ? ZS_DIRECT_MARGINS : 0)) *
                kept->margin;
            kept->spread = margin / 4096;
            kept->spacing = gap;
            kept->undefined = top + 128 * margin;
        }
        same[ranked[i].index] = (uint32_t)(kept - f->atoms.items);
    }
}

/* Makes the steps of merged atoms stand for the same one. */
static void redirect(zs_csg *f, const uint32_t *same, uint32_t *step_of) {
    zs_step *steps = f->steps.items;
    for (uint32_t i = 0; i < f->atoms.count; i++) step_of[i] = ZS_ABSENT;
    for (uint32_t i = 0; i < f->steps.count; i++) {
        if (steps[i].op == ZS_STEP_ATOM) {
            steps[i].integer = (int32_t)same[steps[i].integer];
            if (step_of[steps[i].integer] == ZS_ABSENT) step_of[steps[i].integer] = i;
        }
        for (int k = 0; k < 3 && steps[i].op == ZS_STEP_AND; k++) {
            const zs_step *operand = &steps[steps[i].in[k] / 2];
            if (operand->op == ZS_STEP_ATOM)
                steps[i].in[k] = 2 * step_of[operand->integer] + steps[i].in[k] % 2;
        }
    }
}

zs_status zs_csg_set_margins(zs_csg *f, double distance, uint64_t seed) {
    const uint32_t count = f->atoms.count;
    ranked_atom *ranked = calloc(count, sizeof *ranked);
    uint32_t *same = calloc(2 * (size_t)count, sizeof *same);
    double *steepness = calloc(f->steps.count, sizeof *steepness);
    const zs_status status = ranked && same && steepness ? find_steepness(f, steepness) : ZS_FAIL_MEMORY();
    if (status == ZS_OK) {
        for (uint32_t i = 0; i < count; i++)
            ranked[i] = (ranked_atom){f->atoms.items[i].function, i, f->atoms.items[i].level};
        qsort(ranked, count, sizeof *ranked, compare_atoms);
        for (uint32_t first = 0, end = 0; first < count; first = end) {
            while (end < count && ranked[end].function == ranked[first].function) end++;
            merge_levels(f, ranked + first, end - first, distance * steepness[ranked[first].function], seed,
                         same);
        }
        redirect(f, same, same + count);
    }
    free(ranked);
    free(same);
    free(steepness);
    return status;
}
