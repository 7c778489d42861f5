#include "cli/commands/explain.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli/json.h"
#include "cli/messages.h"
#include "cli/report.h"

enum { PRINTED_CAUSES = 8, MOST_ADVICE = 8 };

/* A share of the width that is worth a word. */
#define NOTABLE 0.05

/* The one that waits for its report. */
static struct {
    zs_explanation *explanation;
    const request *request;
    bool of_bound;
    int level; /* that was asked for */
    int advice_count;
    char advice[MOST_ADVICE][320];
} pending;

/* ---- Advice. What it promises was measured on the sample. ---- */

static PRINTF_LIKE void advise(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (pending.advice_count < MOST_ADVICE)
        (void)vsnprintf(pending.advice[pending.advice_count++], sizeof *pending.advice, format, arguments);
    va_end(arguments);
}

static double rounding_of(const zs_excess *e) {
    return e->rounding;
}

static double approximation_of(const zs_excess *e) {
    return e->approximation;
}

static double cancellations_of(const zs_excess *e) {
    return (double)e->cancellations;
}

static double overflows_of(const zs_excess *e) {
    return (double)e->overflows;
}

static double poles_of(const zs_excess *e) {
    return (double)e->poles;
}

/* The first cause with most of something, or NULL if none has any. */
static const zs_cause *worst(double (*amount)(const zs_excess *)) {
    const zs_cause *found = NULL, *cause;
    for (size_t i = 0; (cause = zs_explanation_cause(pending.explanation, i)); i++)
        if (amount(&cause->excess) > (found ? amount(&found->excess) : 0)) found = cause;
    return found;
}

static void advise_option(const char *name, const char *value, double ratio) {
    if (ratio == 0 && zs_explanation_get_info(pending.explanation)->unbounded)
        advise("%s %s makes the width finite", name, value);
    else if (ratio > 0 && ratio < 0.1)
        advise("%s %s divides the width by %.3g", name, value, 1 / ratio);
    else if (ratio <= 1 - NOTABLE)
        advise("%s %s makes the width %.3g%% of what it is", name, value, 100 * ratio);
}

static void advise_on_rounding(const zs_explanation_info *info) {
    const zs_cause *overflow = worst(overflows_of), *cancellation = worst(cancellations_of),
                   *rounded = worst(rounding_of);
    if (overflow && info->unbounded)
        advise("%s overflows: scale it down, or work with its logarithm", overflow->excerpt);
    advise_option("--precision", "f64", info->in_f64);
    if (info->excess.rounding < NOTABLE || !rounded || (overflow && info->unbounded)) return;
    if (!strcmp(rounded->operation, "coordinate"))
        advise("the largest rounding is that of %s itself, which is large beside the %s: move the model and "
               "the box "
               "towards the origin",
               rounded->excerpt, pending.of_bound ? "box" : "cells");
    else if (cancellation)
        advise(
            "%s cancels, and lays bare the rounding of its terms: if it can be written without large terms, "
            "do so",
            cancellation->excerpt);
}

static void advise_on_approximation(const zs_explanation_info *info) {
    const zs_cause *pole = worst(poles_of), *loose = worst(approximation_of);
    for (zs_forms forms = ZS_FORMS_AF1; forms <= ZS_FORMS_AA; forms++)
        advise_option("--forms", forms_name(forms), info->in_forms[forms]);
    if (pole && info->unbounded)
        advise("%s may have a pole here; if it does, no option makes its enclosure finite", pole->excerpt);
    else if (loose && info->excess.approximation >= NOTABLE)
        advise("the loosest operation is %s. Approximation shrinks with the %s", loose->excerpt,
               pending.of_bound ? "box, which --tolerance divides"
                                : "cells where f is smooth: try a higher --level");
}

static void give_advice(void) {
    const zs_explanation_info *info = zs_explanation_get_info(pending.explanation);
    pending.advice_count = 0;
    if (!info->cells) return;
    advise_on_rounding(info);
    advise_on_approximation(info);
    if (!pending.advice_count && info->variation >= 1 - 2 * NOTABLE)
        advise("little is to be gained: f's own values fill %.3g%% of the width", 100 * info->variation);
}

/* ---- Making it. ---- */

zs_status explain_level(const request *r, zs_engine *engine, int level) {
    if (!r->explain) return ZS_OK;
    pending.request = r;
    pending.of_bound = false;
    pending.level = level;
    return zs_explain_cells(&pending.explanation, engine, level);
}

zs_status explain_bound(const request *r, const zs_model *model, const zs_options *options) {
    if (!r->explain) return ZS_OK;
    pending.request = r;
    pending.of_bound = true;
    pending.level = 0;
    return zs_explain_bound(&pending.explanation, model, options,
                            r->format.exponent_bits ? &r->format : NULL);
}

static void use_up(void) {
    zs_explanation_destroy(pending.explanation);
    pending.explanation = NULL;
}

/* ---- Text. ---- */

static number_text percent(double share) {
    number_text out = {"-"};
    if (share > 0)
        (void)snprintf(out.text, sizeof out.text, share < 0.0005 ? "<0.1%%" : "%.1f%%", 100 * share);
    return out;
}

static void print_count(uint64_t count, const char *verb) {
    if (count && pending.of_bound)
        printf("  [%s]", verb);
    else if (count)
        printf("  [%s in %s]", verb, grouped(count).text);
}

static void print_causes(void) {
    const zs_cause *cause;
    for (size_t i = 0, rows = 0; (cause = zs_explanation_cause(pending.explanation, i)); i++) {
        const zs_excess *e = &cause->excess;
        const bool large = i < PRINTED_CAUSES && e->rounding + e->approximation >= 0.0005;
        if (!large && !e->cancellations && !e->overflows && !e->poles) continue;
        if (!rows++) printf("\n%9s %14s  %-11s %s\n", "rounding", "approximation", "operation", "where");
        printf("%9s %14s  %-11s %s", percent(e->rounding).text, percent(e->approximation).text,
               cause->operation, cause->excerpt);
        print_count(e->cancellations, "cancels");
        print_count(e->overflows, "overflows");
        print_count(e->poles, "pole");
        putchar('\n');
    }
}

static void print_subject(const zs_explanation_info *info) {
    const number_text precision = precision_text(info->precision, pending.request->format);
    if (pending.of_bound)
        print_field("explain", "one enclosure of the whole box, in %s%s", precision.text,
                    pending.request->tolerance ? ", before --tolerance refines it" : "");
    else
        print_field("explain", "a sample of %s active cell%s of level %d, in %s%s", grouped(info->cells).text,
                    info->cells == 1 ? "" : "s", info->level, precision.text,
                    info->level < pending.level ? "; it has none further down" : "");
}

void print_explanation(void) {
    const zs_explanation_info *info = zs_explanation_get_info(pending.explanation);
    if (!info) return;
    putchar('\n');
    if (!info->cells) {
        print_field("explain", "nothing to explain: %s",
                    pending.of_bound ? "f is defined nowhere in the box"
                                     : "the first enclosure proves that f has no zero in the box");
        use_up();
        return;
    }
    print_subject(info);
    if (info->unbounded == info->cells)
        print_field("width", "unbounded");
    else if (info->unbounded)
        print_field("width", "%.3g on average, and unbounded on %s", info->width,
                    grouped(info->unbounded).text);
    else
        print_field("width", "%.3g%s", info->width, pending.of_bound ? "" : " on average");
    print_field("made of", "%.1f%% f's own values, %.1f%% approximation, %.1f%% rounding",
                100 * info->variation, 100 * info->excess.approximation, 100 * info->excess.rounding);
    print_field("events", "cancellations %s, overflows %s, poles %s",
                grouped(info->excess.cancellations).text, grouped(info->excess.overflows).text,
                grouped(info->excess.poles).text);
    give_advice();
    for (int i = 0; i < pending.advice_count; i++) print_field(i ? "" : "advice", "%s", pending.advice[i]);
    print_causes();
    use_up();
}

/* ---- JSON. ---- */

static void json_excess(const zs_excess *e) {
    json_number("rounding", e->rounding, ROUND_NEAREST);
    json_number("approximation", e->approximation, ROUND_NEAREST);
    json_integer("cancellations", e->cancellations);
    json_integer("overflows", e->overflows);
    json_integer("poles", e->poles);
}

void json_explanation(void) {
    const zs_explanation_info *info = zs_explanation_get_info(pending.explanation);
    if (!info) return;
    json_begin_object("explain");
    json_integer("level", (uint64_t)info->level);
    json_integer("cells", info->cells);
    json_integer("unbounded", info->unbounded);
    json_string("precision", precision_text(info->precision, pending.request->format).text);
    json_number("width", info->width, ROUND_NEAREST);
    json_number("variation", info->variation, ROUND_NEAREST);
    json_excess(&info->excess);
    json_begin_object("width_with");
    json_number("f64", info->in_f64, ROUND_NEAREST);
    for (zs_forms forms = ZS_FORMS_AF1; forms <= ZS_FORMS_AA; forms++)
        json_number(forms_name(forms), info->in_forms[forms], ROUND_NEAREST);
    json_end_object();
    json_begin_array("causes");
    const zs_cause *cause;
    for (size_t i = 0; (cause = zs_explanation_cause(pending.explanation, i)); i++) {
        json_begin_object(NULL);
        json_string("operation", cause->operation);
        json_string("excerpt", cause->excerpt);
        json_excess(&cause->excess);
        json_end_object();
    }
    json_end_array();
    give_advice();
    json_begin_array("advice");
    for (int i = 0; i < pending.advice_count; i++) json_string(NULL, pending.advice[i]);
    json_end_array();
    json_end_object();
    use_up();
}
