#include "cli/commands/find_box.h"

#include <stdio.h>

#include "cli/decimal.h"
#include "cli/messages.h"

const char *write_box(box_text *found, int dimension, const double lo[3], const double hi[3]) {
    for (int k = 0, at = 0; k < dimension; k++)
        at += snprintf(found->text + at, sizeof found->text - (size_t)at, "%s%s:%s", k ? "," : "",
                       decimal_of(lo[k], ROUND_NEAREST).text, decimal_of(hi[k], ROUND_NEAREST).text);
    return found->text;
}

zs_status find_box_of_roots(zs_options *options, box_text *found, zs_model *const *equations, size_t count) {
    if (options->box) return ZS_OK;
    int dimension = 1;
    for (size_t i = 0; i < count; i++)
        if (zs_model_dimension(equations[i]) > dimension) dimension = zs_model_dimension(equations[i]);
    if ((size_t)dimension != count) return ZS_OK; /* zs_roots_find says what is wrong */
    for (size_t i = 0; i < count; i++) {
        double lo[3], hi[3];
        const zs_status status = zs_find_box(equations[i], dimension, ZS_SET_ZEROS, lo, hi, NULL);
        if (status == ZS_LIMIT) continue;
        TRY(status);
        options->box = write_box(found, dimension, lo, hi);
        note("note: found a box that is proven to hold every root; using --box %s", found->text);
        return ZS_OK;
    }
    return REFUSE("no box was found that holds every root\n" BOX_IS_REQUIRED);
}

zs_status find_missing_box(zs_options *options, box_text *found, const zs_model *model, zs_set least) {
    if (options->box) return ZS_OK;
    double lo[3], hi[3];
    bool empty;
    const char *held = zs_model_has_fields(model) ? "the solid within each field's grid" : "the whole solid";
    zs_status status = zs_find_box(model, options->dimension, ZS_SET_SOLID, lo, hi, &empty);
    if (status == ZS_LIMIT) {
        char cause[256];
        (void)snprintf(cause, sizeof cause, "%s", zs_error_message());
        /* Zeros say nothing of where to look if there are none, as for -1, or if they may be meant as planes.
         */
        const bool ask = least != ZS_SET_SOLID && options->dimension > 1;
        if (!ask || zs_find_box(model, options->dimension, least, lo, hi, &empty) != ZS_OK || empty)
            return REFUSE("%s\n" BOX_IS_REQUIRED, cause);
        status = ZS_OK;
        held = "every zero of f";
    }
    TRY(status);
    options->box = write_box(found, options->dimension, lo, hi);
    if (empty)
        note("note: the solid is proven empty everywhere; using --box %s", found->text);
    else
        note("note: found a box that is proven to hold %s; using --box %s", held, found->text);
    return ZS_OK;
}
