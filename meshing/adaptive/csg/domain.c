/* Takes the edges of a function's domain out of it, so that they become atoms of their own.
 *
 * If an operation is defined only where its operand u is in a range, then the function is too. It then equals
 * the function with u held to that range, which is defined throughout. */
#include <float.h>
#include <string.h>

#include "meshing/adaptive/csg/steps.h"

/* Each edge costs a copy of the function, so none is taken out once there are this many steps. */
enum { MOST_STEPS = 1 << 16 };

/* Sets the range to which the operand is held. Ends that are whole numbers belong to the domain. Any other is
 * just within an open end. */
static bool find_domain(const zs_csg *f, const zs_step *step, zs_enclosure *domain) {
    const zs_enclosure exponent = f->ranges.items[step->in[1]];
    const double tiny = DBL_MIN, below_one = 1 - DBL_EPSILON / 2;
    switch (step->op) {
    case ZS_OP_SQRT: *domain = (zs_enclosure){0, INFINITY, 0}; return true;
    case ZS_OP_POW:
        *domain = (zs_enclosure){0, INFINITY, 0};
        return !exponent.flags && exponent.lo > 0 && ceil(exponent.lo) > exponent.hi;
    case ZS_OP_LOG:
    case ZS_OP_LOG2:
    case ZS_OP_LOG10:
    case ZS_OP_RSQRT: *domain = (zs_enclosure){tiny, INFINITY, 0}; return true;
    case ZS_OP_LOG1P: *domain = (zs_enclosure){-below_one, INFINITY, 0}; return true;
    case ZS_OP_ACOSH: *domain = (zs_enclosure){1, INFINITY, 0}; return true;
    case ZS_OP_ASIN:
    case ZS_OP_ACOS: *domain = (zs_enclosure){-1, 1, 0}; return true;
    case ZS_OP_ATANH: *domain = (zs_enclosure){-below_one, below_one, 0}; return true;
    default: return false;
    }
}

/* Follows operands that may be undefined to an operation whose own operands are defined. */
static uint32_t find_source(const zs_csg *f, uint32_t index) {
    for (int k = 0; k < 3;) {
        const zs_step *step = &f->steps.items[index];
        if (step->op >= ZS_OP_COUNT || zs_op_has(step->op, SVNA_FILLS)) break;
        if (zs_csg_is_total(f, step->in[k])) {
            k++;
        } else {
            index = step->in[k];
            k = 0;
        }
    }
    return index;
}

/* The function with one of its steps replaced. */
static uint32_t substitute(zs_csg *f, uint32_t root, uint32_t from, uint32_t to) {
    uint32_t *image = calloc(root - from + 1, sizeof *image); /* At first it marks the steps in use. */
    if (!image) f->status = ZS_FAIL_MEMORY();
    if (!image) return 0;
    image[root - from] = 1;
    for (uint32_t i = root; i > from; i--)
        for (int k = 0; k < 3 && image[i - from] && zs_step_has_operands(&f->steps.items[i]); k++)
            if (f->steps.items[i].in[k] >= from) image[f->steps.items[i].in[k] - from] = 1;
    image[0] = to;
    for (uint32_t i = from + 1; i <= root; i++) {
        if (!image[i - from]) continue;
        const zs_step step = f->steps.items[i];
        uint32_t in[3];
        for (int k = 0; k < 3; k++) in[k] = step.in[k] < from ? step.in[k] : image[step.in[k] - from];
        image[i - from] = memcmp(in, step.in, sizeof in) != 0
                              ? zs_csg_step(f, step.op, in[0], in[1], in[2], step.integer)
                              : i;
    }
    const uint32_t result = image[root - from];
    free(image);
    return result;
}

bool zs_csg_find_domain_edge(zs_csg *f, uint32_t index, zs_domain_edge *edge) {
    if (zs_csg_is_total(f, index) || f->steps.count > MOST_STEPS) return false;
    const uint32_t source = find_source(f, index);
    const zs_step step = f->steps.items[source];
    if (!find_domain(f, &step, &edge->domain)) return false;
    uint32_t held = edge->operand = step.in[0];
    if (f->ranges.items[held].lo > -0x1p-900 && edge->domain.lo >= 0 && edge->domain.lo < 1)
        return false; /* Such an operand only touches the edge, as the length in log(hypot(x, y)) does. */
    held = zs_csg_step(f, ZS_OP_MAX, held, zs_csg_constant(f, zs_point(edge->domain.lo)), held, 0);
    if (isfinite(edge->domain.hi))
        held = zs_csg_step(f, ZS_OP_MIN, held, zs_csg_constant(f, zs_point(edge->domain.hi)), held, 0);
    const uint32_t second = step.op == ZS_OP_POW ? step.in[1] : held;
    const uint32_t total = zs_csg_step(f, step.op, held, second, held, step.integer);
    if (f->status != ZS_OK || !zs_csg_is_total(f, total)) return false;
    edge->function = substitute(f, index, source, total);
    return f->status == ZS_OK;
}
