/* Builds the index tables of a zs_stencil. */
#include "engine/backend/cpu/cpu.h"

/* Projects a combination of points along the axes `all` onto the subset `axes`. Combinations are numbered
 * with the first axis varying fastest. */
static int project(int side, unsigned all, unsigned axes, int combination) {
    int projected = 0, weight = 1;
    for (unsigned axis = 1; axis < 8; axis *= 2) {
        if (!(all & axis)) continue;
        if (axes & axis) {
            projected += combination % side * weight;
            weight *= side;
        }
        combination /= side;
    }
    return projected;
}

static int combinations(int side, unsigned axes) {
    return (axes & 1 ? side : 1) * (axes & 2 ? side : 1) * (axes & 4 ? side : 1);
}

void zs_stencil_init(zs_stencil *stencil, int side, int dimension, int room) {
    const unsigned used = (1u << dimension) - 1;
    const int vectors = room / combinations(side, used);
    *stencil = (zs_stencil){.side = side, .vectors = vectors};
    for (unsigned all = 1; all <= used; all++) {
        stencil->count[all] = (uint8_t)(combinations(side, all) * vectors);
        /* A constant has one element, so its row stays zero. */
        for (unsigned axes = all; axes; axes = (axes - 1) & all)
            for (int element = 0; element < stencil->count[all]; element++)
                stencil->source[all][axes][element] =
                    (uint8_t)(project(side, all, axes, element / vectors) * vectors + element % vectors);
    }
}
