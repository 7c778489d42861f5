/* The first stage of finding a box: proves that the solid lies within some cube about the origin.
 *
 * A point outside the open cube of half-side T is t d, where t >= T is its largest coordinate in size and d
 * is on a face of the cube of half-side 1. The faces are cut into patches until f is positive over each, for
 * all t from some T on. The largest T serves for all of them.
 *
 * The same holds with coordinates t^w d for a weight 0 < w <= 1 on each axis: t is then the largest
 * |x|^(1/w), which is still at least T. Weights make x^4 and y^2 grow alike, so that together they outgrow
 * x^3. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/find_box/stages.h"

enum {
    LAST_START = 1000,
    /* Counts of a patch's halvings. */
    FINE_CUTS = 12, /* A coarser patch may not raise T, which it would overstate. */
    MOST_CUTS = 48
};

typedef struct search {
    zs_sign_evaluator *e;
    int dimension;
    double weights[3];
    int start;           /* T is 2^start */
    double direction[3]; /* d, where it last failed */
    zs_tape **kept;      /* for each count of halvings, the pruned tape of the last such patch */
} search;

typedef struct patch {
    zs_extent d;
    const zs_tape *tape;
    int cuts;
    bool may_raise; /* It may raise T as far as it needs. */
} patch;

static bool is_clear(const search *s, const patch *p, int start) {
    zs_growth axes[3];
    for (int k = 0; k < 3; k++) axes[k] = zs_growth_of(p->d.lo[k], p->d.hi[k], s->weights[k]);
    return zs_growth_is_outside(zs_sign_evaluator_run(s->e, p->tape, axes, start));
}

/* Raises T until f is proven positive on the patch for t >= T / 2^spare. Returns false if no T is enough. */
static bool raise_start(search *s, const patch *p, int spare) {
    int failed = s->start - spare, passed = LAST_START;
    if (is_clear(s, p, failed)) return true;
    if (!is_clear(s, p, passed)) return false;
    for (int stride = 1; passed - failed > 1; stride *= 2) {
        const int trial = failed + (2 * stride < passed - failed ? stride : (passed - failed) / 2);
        *(is_clear(s, p, trial) ? &passed : &failed) = trial;
    }
    s->start = passed + spare;
    return true;
}

static patch centre_of(patch p) {
    for (int k = 0; k < 3; k++) p.d.lo[k] = p.d.hi[k] = 0.5 * (p.d.lo[k] + p.d.hi[k]);
    return p;
}

/* Prunes the tape of the patch that was last enclosed for t >= T. The result stays valid as T rises. All of
 * the patch's descendants are done before another patch of the same depth reuses the memory. */
static void prune(search *s, patch *p) {
    free(s->kept[p->cuts]);
    s->kept[p->cuts] = zs_tape_keep(zs_sign_evaluator_prune(s->e, p->tape, 0), p->tape);
    if (s->kept[p->cuts]) p->tape = s->kept[p->cuts];
}

static bool clear_faces(search *s) {
    zs_sign_evaluator *e = s->e;
    const uint64_t budget = 200000 * (uint64_t)e->arcs + 1000 * (uint64_t)zs_tape_value_count(&e->whole);
    e->most_work = e->work + budget;
    e->narrow = 1.0 / e->arcs;
    patch stack[6 + MOST_CUTS];
    int count = 0;
    for (int face = 2 * s->dimension - 1; face >= 0; face--) {
        patch *p = &stack[count++];
        *p = (patch){.tape = &s->e->whole};
        for (int k = 0; k < s->dimension; k++) {
            p->d.lo[k] = -1;
            p->d.hi[k] = 1;
        }
        p->d.lo[face / 2] = p->d.hi[face / 2] = face % 2 ? -1 : 1;
    }
    for (s->start = 1; count;) {
        patch p = stack[--count];
        if (is_clear(s, &p, s->start)) continue;
        prune(s, &p);
        if (p.may_raise && raise_start(s, &p, 0)) continue;
        /* The patch needs at least the T that its centre does. */
        const patch centre = centre_of(p);
        memcpy(s->direction, centre.d.lo, sizeof centre.d.lo);
        const int before = s->start;
        if (p.cuts == MOST_CUTS || e->cancelled || e->work > e->most_work || !raise_start(s, &centre, 1))
            return false;
        if (s->start > before && is_clear(s, &p, s->start)) continue;
        /* Halves of a patch that would pass have some margin, without which T would be needlessly large. */
        const bool fine = p.cuts >= FINE_CUTS || e->work + budget / 2 > e->most_work;
        p.may_raise = fine && is_clear(s, &p, LAST_START);
        int widest = 0;
        for (int k = 1; k < 3; k++)
            if (p.d.hi[k] - p.d.lo[k] > p.d.hi[widest] - p.d.lo[widest]) widest = k;
        p.cuts++;
        stack[count] = stack[count + 1] = p;
        stack[count].d.hi[widest] = stack[count + 1].d.lo[widest] = centre.d.lo[widest];
        count += 2;
    }
    return true;
}

/* Makes each axis' weight inversely proportional to f's degree along it, exactly so for whole degrees.
 * Returns false if the degrees are equal or too small. */
static bool weigh_axes(search *s) {
    double degrees[3], product = 1, least = INFINITY, most = 0;
    for (int k = 0; k < s->dimension; k++) {
        zs_growth axes[3] = {0};
        axes[k] = zs_growth_of(1, 1, 1);
        degrees[k] = zs_sign_evaluator_run(s->e, &s->e->whole, axes, LAST_START).lo.degree;
        product *= degrees[k];
        least = fmin(least, degrees[k]);
        most = fmax(most, degrees[k]);
    }
    if (least < 0x1p-4 || least == most) return false;
    int exponent;
    (void)frexp(product / least, &exponent);
    for (int k = 0; k < s->dimension; k++) s->weights[k] = ldexp(product / degrees[k], -exponent);
    return true;
}

bool zs_find_bounding_cube(zs_sign_evaluator *e, int dimension, int *start, double direction[3]) {
    zs_tape *kept[MOST_CUTS + 1] = {0};
    search s = {.e = e, .kept = kept, .dimension = dimension, .weights = {1, 1, 1}};
    bool found = clear_faces(&s);
    memcpy(direction, s.direction, sizeof s.direction);
    /* Few arcs may fail, or leave so little margin that T is far too large. */
    if (e->cases && (!found || s.start > 3)) {
        search finer = s;
        e->arcs = ZS_MANY_ARCS;
        if (clear_faces(&finer) && (!found || finer.start < s.start - 1)) {
            s = finer;
            found = true;
        } else
            e->arcs = ZS_FEW_ARCS;
    }
    if (!found && weigh_axes(&s)) found = clear_faces(&s);
    for (int i = 0; i <= MOST_CUTS; i++) free(kept[i]);
    *start = s.start;
    return found;
}
