/* The calls of zerosieve/shapes.h. Brackets keep the macros of the same names from expanding. */
#include <stdlib.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "geometry/graph/trace.h"
#include "geometry/shapes/shapes.h"
#include "zerosieve/shapes.h"

/* An array of expressions or else of numbers, and perhaps one more expression. */
typedef struct operands {
    const zs_expr *expressions;
    const double *numbers;
    size_t count;
    const zs_expr *last;
} operands;

static zs_status build(zs_graph *graph, const char *call, zs_shape_code code, operands given,
                       zs_value *result) {
    ZS_TRY(graph->status);
    if (!given.count) return ZS_FAIL(ZS_BAD_INPUT, "%s was given an empty array", call);
    if (!given.expressions && !given.numbers) return ZS_FAIL(ZS_BAD_INPUT, "%s was given NULL", call);
    if (given.count > ZS_MAX_NODES)
        return ZS_FAIL(ZS_LIMIT, "%s was given more than %u values", call, ZS_MAX_NODES);
    zs_value *values = calloc(given.count + 1, sizeof *values);
    if (!values) return ZS_FAIL_MEMORY();
    uint32_t count = 0;
    for (; count < given.count; count++)
        values[count] = given.numbers
                            ? (zs_value){zs_graph_number(graph, given.numbers[count]), ZS_SENSE_NUMBER}
                            : zs_trace_operand(call, given.expressions[count]);
    if (given.last) values[count++] = zs_trace_operand(call, *given.last);
    *result = zs_shape_build(graph, code, values, count);
    free(values);
    return graph->status;
}

static zs_expr record(const char *call, zs_shape_code code, operands given) {
    zs_graph *graph = zs_trace_graph();
    if (!graph) return (zs_expr){0};
    ZS_FPENV_SCOPE;
    zs_value result = {ZS_NO_NODE, ZS_SENSE_NUMBER};
    graph->status = build(graph, call, code, given, &result);
    return zs_trace_record(result);
}

#define RECORD(name, ...)                                                                                    \
    record(__func__, ZS_SHAPE_##name,                                                                        \
           (operands){.expressions = (zs_expr[]){__VA_ARGS__},                                               \
                      .count = sizeof((zs_expr[]){__VA_ARGS__}) / sizeof(zs_expr)})

#define DEFINE_1(name)                                                                                       \
    zs_expr(zs_##name)(zs_expr a) {                                                                          \
        return RECORD(name, a);                                                                              \
    }
#define DEFINE_2(name)                                                                                       \
    zs_expr(zs_##name)(zs_expr a, zs_expr b) {                                                               \
        return RECORD(name, a, b);                                                                           \
    }
#define DEFINE_3(name)                                                                                       \
    zs_expr(zs_##name)(zs_expr a, zs_expr b, zs_expr c) {                                                    \
        return RECORD(name, a, b, c);                                                                        \
    }
#define DEFINE_4(name)                                                                                       \
    zs_expr(zs_##name)(zs_expr a, zs_expr b, zs_expr c, zs_expr d) {                                         \
        return RECORD(name, a, b, c, d);                                                                     \
    }
#define DEFINE_COMBINATION(name)                                                                             \
    DEFINE_2(name)                                                                                           \
    DEFINE_3(smooth_##name)                                                                                  \
    zs_expr zs_##name##_of(const zs_expr *shapes, size_t count) {                                            \
        return record(__func__, ZS_SHAPE_##name, (operands){shapes, NULL, count, NULL});                     \
    }                                                                                                        \
    zs_expr(zs_smooth_##name##_of)(const zs_expr *shapes, size_t count, zs_expr blend) {                     \
        return record(__func__, ZS_SHAPE_smooth_##name, (operands){shapes, NULL, count, &blend});            \
    }

DEFINE_1(sphere)
DEFINE_3(box)
DEFINE_4(rounded_box)
DEFINE_2(cylinder)
DEFINE_3(cone)
DEFINE_2(capsule)
DEFINE_2(torus)
DEFINE_3(ellipsoid)
DEFINE_4(plane)
DEFINE_3(thread)
DEFINE_1(circle)
DEFINE_2(rectangle)
DEFINE_2(gyroid)
DEFINE_2(schwarz_p)
DEFINE_2(diamond)
DEFINE_2(offset)
DEFINE_2(shell)
DEFINE_3(morph)
DEFINE_4(translate)
DEFINE_2(rotate_x)
DEFINE_2(rotate_y)
DEFINE_2(rotate_z)
DEFINE_2(scale)
DEFINE_4(mirror)
DEFINE_2(twist)
DEFINE_2(bend)
DEFINE_2(extrude)
DEFINE_1(revolve)
DEFINE_1(radians)
DEFINE_COMBINATION(union)
DEFINE_COMBINATION(intersection)
DEFINE_COMBINATION(difference)

zs_expr(zs_capsule_between)(zs_expr radius, zs_expr x1, zs_expr y1, zs_expr z1, zs_expr x2, zs_expr y2,
                            zs_expr z2) {
    return RECORD(capsule_between, radius, x1, y1, z1, x2, y2, z2);
}

zs_expr zs_polygon(const double *xy, size_t vertices) {
    const size_t count = vertices > ZS_MAX_NODES ? vertices : 2 * vertices;
    return record(__func__, ZS_SHAPE_polygon, (operands){NULL, xy, count, NULL});
}

zs_expr(zs_rotate)(zs_expr shape, zs_expr angle, zs_expr ax, zs_expr ay, zs_expr az) {
    return RECORD(rotate, shape, angle, ax, ay, az);
}

zs_expr(zs_scale_xyz)(zs_expr shape, zs_expr x_factor, zs_expr y_factor, zs_expr z_factor) {
    return RECORD(scale, shape, x_factor, y_factor, z_factor);
}

zs_expr(zs_repeat_linear)(zs_expr shape, int count, zs_expr dx, zs_expr dy, zs_expr dz) {
    return RECORD(repeat_linear, shape, zs_number(count), dx, dy, dz);
}

zs_expr(zs_repeat_polar)(zs_expr shape, int count) {
    return RECORD(repeat_polar, shape, zs_number(count));
}
