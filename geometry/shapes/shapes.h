/* The shape library: one table, for formula text and for the calls of zerosieve/shapes.h.
 * docs/shapes.md says what each row means. */
#ifndef ZS_GEOMETRY_SHAPES_SHAPES_H
#define ZS_GEOMETRY_SHAPES_SHAPES_H

#include "geometry/graph/logic.h"

/* X(name, fewest, most, stride, kinds, arguments). A call has fewest arguments, or more in steps of stride.
 * kinds has a letter for each of the first few, which is checked if that argument is a constant:
 *   s  the shape that is worked on     p  positive     n  not negative     .  anything */
#define ZS_SHAPES(X)                                                                                         \
    X(sphere, 1, 1, 1, "p", "radius")                                                                        \
    X(box, 3, 3, 1, "ppp", "width, depth, height")                                                           \
    X(rounded_box, 4, 4, 1, "pppn", "width, depth, height, radius")                                          \
    X(cylinder, 2, 2, 1, "pp", "radius, height")                                                             \
    X(cone, 2, 3, 1, "npn", "radius, height[, top_radius]")                                                  \
    X(capsule, 2, 2, 1, "pn", "radius, length")                                                              \
    X(capsule_between, 7, 7, 1, "p", "radius, x1, y1, z1, x2, y2, z2")                                       \
    X(torus, 2, 2, 1, "pp", "ring_radius, tube_radius")                                                      \
    X(ellipsoid, 3, 3, 1, "ppp", "x_radius, y_radius, z_radius")                                             \
    X(plane, 4, 4, 1, "", "nx, ny, nz, distance")                                                            \
    X(circle, 1, 1, 1, "p", "radius")                                                                        \
    X(rectangle, 2, 2, 1, "pp", "width, depth")                                                              \
    X(polygon, 6, UINT32_MAX, 2, "", "x1, y1, x2, y2, x3, y3, ...")                                          \
    X(gyroid, 2, 2, 1, "pp", "period, thickness")                                                            \
    X(schwarz_p, 2, 2, 1, "pp", "period, thickness")                                                         \
    X(diamond, 2, 2, 1, "pp", "period, thickness")                                                           \
    X(union, 1, UINT32_MAX, 1, "", "shape, ...")                                                             \
    X(intersection, 1, UINT32_MAX, 1, "", "shape, ...")                                                      \
    X(difference, 1, UINT32_MAX, 1, "", "shape, ...")                                                        \
    X(smooth_union, 2, UINT32_MAX, 1, "", "shape, ..., blend")                                               \
    X(smooth_intersection, 2, UINT32_MAX, 1, "", "shape, ..., blend")                                        \
    X(smooth_difference, 2, UINT32_MAX, 1, "", "shape, ..., blend")                                          \
    X(offset, 2, 2, 1, "s", "shape, distance")                                                               \
    X(shell, 2, 2, 1, "sp", "shape, thickness")                                                              \
    X(morph, 3, 3, 1, "", "from, to, fraction")                                                              \
    X(translate, 3, 4, 1, "s", "shape, dx, dy[, dz]")                                                        \
    X(rotate, 2, 5, 3, "s", "shape, angle[, ax, ay, az]")                                                    \
    X(rotate_x, 2, 2, 1, "s", "shape, angle")                                                                \
    X(rotate_y, 2, 2, 1, "s", "shape, angle")                                                                \
    X(rotate_z, 2, 2, 1, "s", "shape, angle")                                                                \
    X(scale, 2, 4, 1, "sppp", "shape, factor[, y_factor[, z_factor]]")                                       \
    X(mirror, 3, 4, 1, "s", "shape, nx, ny[, nz]")                                                           \
    X(twist, 2, 2, 1, "s", "shape, rate")                                                                    \
    X(bend, 2, 2, 1, "sp", "shape, radius")                                                                  \
    X(repeat_linear, 4, 5, 1, "s", "shape, count, dx, dy[, dz]")                                             \
    X(repeat_polar, 2, 2, 1, "s", "shape, count")                                                            \
    X(extrude, 2, 2, 1, "sp", "shape, height")                                                               \
    X(revolve, 1, 1, 1, "s", "shape")                                                                        \
    X(radians, 1, 1, 1, "", "degrees")

#define ZS_SHAPE_CODE(name, fewest, most, stride, kinds, arguments) ZS_SHAPE_##name,
typedef enum zs_shape_code { ZS_SHAPES(ZS_SHAPE_CODE) } zs_shape_code;
#undef ZS_SHAPE_CODE

/* Such as "sphere(radius)". */
const char *zs_shape_signature(zs_shape_code code);

/* Checks the arguments and builds the shape. Fails only through the graph's status. The result may hold
 * moves that zs_graph_make_moves has yet to make. */
zs_value zs_shape_build(zs_graph *graph, zs_shape_code code, const zs_value *arguments, uint32_t count);

#endif
