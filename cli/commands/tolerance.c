#include "cli/commands/tolerance.h"

#include <stdio.h>

#include "cli/json.h"
#include "cli/messages.h"

void print_parts(const tolerance_report *t) {
    const bool flat = t->dimension == 2;
    print_field(flat ? "region" : "solid", "%s part%s, %s %s%s", grouped(t->parts).text,
                t->parts == 1 ? "" : "s", grouped(t->voids).text, flat ? "hole" : "void",
                t->voids == 1 ? "" : "s");
}

void print_tolerance(const tolerance_report *t) {
    print_field("tolerance", "%g, %s%s", t->tolerance, t->proven ? "proven" : "unproven",
                t->loosened ? " (loosened from the default, which needs too much work)" : "");
}

void json_tolerance(const tolerance_report *t) {
    json_number("tolerance", t->tolerance, ROUND_NEAREST);
    json_bool("tolerance_proven", t->proven);
    json_bool("tolerance_loosened", t->loosened);
    json_integer("parts", t->parts);
    json_integer("voids", t->voids);
    if (!t->failed_cells) return;
    json_begin_object("unproven_box");
    json_vector("lo", t->lo, t->dimension);
    json_vector("hi", t->hi, t->dimension);
    json_end_object();
}

bool warn_if_unproven(const tolerance_report *t) {
    if (t->proven) return false;
    if (!t->failed_cells) {
        note("warning: the tolerance is not proven, because a constant that cannot be told from a jump was "
             "taken to lie on it");
        return true;
    }
    char place[96] = "";
    for (int k = 0, at = 0; k < t->dimension; k++)
        at += snprintf(place + at, sizeof place - (size_t)at, "%s%g:%g", k ? "," : "", t->lo[k], t->hi[k]);
    note("warning: the tolerance is not proven in %s small cells within %s, as happens where surfaces touch "
         "or "
         "a part is far thinner than the tolerance%s",
         grouped(t->failed_cells).text, place, t->dimension == 3 ? "; --unresolved FILE.vtk shows them" : "");
    return true;
}
