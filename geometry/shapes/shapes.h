/* The shape library: one table, for formula text and for the calls of zerosieve/shapes.h.
 * docs/shapes.md says what each row means. */
#ifndef ZS_GEOMETRY_SHAPES_SHAPES_H
#define ZS_GEOMETRY_SHAPES_SHAPES_H

#include "geometry/graph/logic.h"

/* X(name, builder, fewest, most, stride, kinds, arguments). A call has fewest arguments, or more in steps of
 * stride. kinds has a letter for each of the first few, which is checked if that argument is a constant:
 *   s  the shape that is worked on     p  positive     n  not negative     .  anything */
#define ZS_SHAPES(X) ZS_FIRST_SHAPES(X) ZS_LATER_SHAPES(X)

/* These are later than the first release, so a model's own use of their names goes before them. */
#define ZS_LATER_SHAPES(X) X(thread, thread, 3, 3, 1, "ppp", "diameter, pitch, length")

#define ZS_FIRST_SHAPES(X)                                                                                   \
    X(sphere, sphere, 1, 1, 1, "p", "radius")                                                                \
    X(box, box, 3, 3, 1, "ppp", "width, depth, height")                                                      \
    X(rounded_box, rounded_box, 4, 4, 1, "pppn", "width, depth, height, radius")                             \
    X(cylinder, cylinder, 2, 2, 1, "pp", "radius, height")                                                   \
    X(cone, cone, 2, 3, 1, "npn", "radius, height[, top_radius]")                                            \
    X(capsule, capsule, 2, 2, 1, "pn", "radius, length")                                                     \
    X(capsule_between, capsule_between, 7, 7, 1, "p", "radius, x1, y1, z1, x2, y2, z2")                      \
    X(torus, torus, 2, 2, 1, "pp", "ring_radius, tube_radius")                                               \
    X(ellipsoid, ellipsoid, 3, 3, 1, "ppp", "x_radius, y_radius, z_radius")                                  \
    X(plane, plane, 4, 4, 1, "", "nx, ny, nz, distance")                                                     \
    X(circle, circle, 1, 1, 1, "p", "radius")                                                                \
    X(rectangle, rectangle, 2, 2, 1, "pp", "width, depth")                                                   \
    X(polygon, polygon, 6, UINT32_MAX, 2, "", "x1, y1, x2, y2, x3, y3, ...")                                 \
    X(gyroid, gyroid, 2, 2, 1, "pp", "period, thickness")                                                    \
    X(schwarz_p, schwarz_p, 2, 2, 1, "pp", "period, thickness")                                              \
    X(diamond, diamond, 2, 2, 1, "pp", "period, thickness")                                                  \
    X(union, combination, 1, UINT32_MAX, 1, "", "shape, ...")                                                \
    X(intersection, combination, 1, UINT32_MAX, 1, "", "shape, ...")                                         \
    X(difference, combination, 1, UINT32_MAX, 1, "", "shape, ...")                                           \
    X(smooth_union, blend, 2, UINT32_MAX, 1, "", "shape, ..., blend")                                        \
    X(smooth_intersection, blend, 2, UINT32_MAX, 1, "", "shape, ..., blend")                                 \
    X(smooth_difference, blend, 2, UINT32_MAX, 1, "", "shape, ..., blend")                                   \
    X(offset, offset, 2, 2, 1, "s", "shape, distance")                                                       \
    X(shell, shell, 2, 2, 1, "sp", "shape, thickness")                                                       \
    X(morph, morph, 3, 3, 1, "", "from, to, fraction")                                                       \
    X(translate, translate, 3, 4, 1, "s", "shape, dx, dy[, dz]")                                             \
    X(rotate, rotate, 2, 5, 3, "s", "shape, angle[, ax, ay, az]")                                            \
    X(rotate_x, rotate, 2, 2, 1, "s", "shape, angle")                                                        \
    X(rotate_y, rotate, 2, 2, 1, "s", "shape, angle")                                                        \
    X(rotate_z, rotate, 2, 2, 1, "s", "shape, angle")                                                        \
    X(scale, scale, 2, 4, 1, "sppp", "shape, factor[, y_factor[, z_factor]]")                                \
    X(mirror, mirror, 3, 4, 1, "s", "shape, nx, ny[, nz]")                                                   \
    X(twist, twist, 2, 2, 1, "s", "shape, rate")                                                             \
    X(bend, bend, 2, 2, 1, "sp", "shape, radius")                                                            \
    X(repeat_linear, repeat, 4, 5, 1, "s", "shape, count, dx, dy[, dz]")                                     \
    X(repeat_polar, repeat, 2, 2, 1, "s", "shape, count")                                                    \
    X(extrude, extrude, 2, 2, 1, "sp", "shape, height")                                                      \
    X(revolve, revolve, 1, 1, 1, "s", "shape")                                                               \
    X(radians, radians, 1, 1, 1, "", "degrees")

#define ZS_SHAPE_CODE(name, ...) ZS_SHAPE_##name,
typedef enum zs_shape_code { ZS_SHAPES(ZS_SHAPE_CODE) } zs_shape_code;
#undef ZS_SHAPE_CODE

/* Such as "sphere(radius)". */
const char *zs_shape_signature(zs_shape_code code);

/* Checks the arguments and builds the shape. Fails only through the graph's status. The result may hold
 * moves that zs_graph_make_moves has yet to make. */
zs_value zs_shape_build(zs_graph *graph, zs_shape_code code, const zs_value *arguments, uint32_t count);

#endif
