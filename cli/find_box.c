#include "cli/find_box.h"

#include <stdio.h>

#include "cli/decimal.h"
#include "cli/messages.h"

zs_status find_missing_box(zs_options *options, box_text *found, const zs_model *model, zs_set least) {
    if (options->box) return ZS_OK;
    double lo[3], hi[3];
    bool empty;
    const char *held = "the whole solid";
    zs_status status = zs_find_box(model, options->dimension, ZS_SET_SOLID, lo, hi, &empty);
    if (status == ZS_LIMIT) {
        char cause[256];
        (void)snprintf(cause, sizeof cause, "%s", zs_error_message());
        /* Zeros say nothing of where to look if there are none, as for -1, or if they may be meant as planes.
         */
        const bool ask = least != ZS_SET_SOLID && options->dimension > 1;
        if (!ask || zs_find_box(model, options->dimension, least, lo, hi, &empty) != ZS_OK || empty)
            return REFUSE("%s\n" BOX_IS_REQUIRED, cause);
        status = ZS_OK, held = "every zero of f";
    }
    TRY(status);
    for (int k = 0, at = 0; k < options->dimension; k++)
        at += snprintf(found->text + at, sizeof found->text - (size_t)at, "%s%s:%s", k ? "," : "",
                       decimal_of(lo[k], ROUND_NEAREST).text, decimal_of(hi[k], ROUND_NEAREST).text);
    options->box = found->text;
    if (empty)
        note("note: the solid is proven empty everywhere; using --box %s", found->text);
    else
        note("note: found a box that is proven to hold %s; using --box %s", held, found->text);
    return ZS_OK;
}
