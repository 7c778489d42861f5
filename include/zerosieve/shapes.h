/* Shapes, for a traced callback. docs/shapes.md defines each, and says which give exact distances.
 *
 * A shape is an ordinary expression in the callback's x, y and z that is negative inside, and any such
 * expression is a shape. Shapes are centred on the origin and stand along z. Sizes are full lengths unless
 * they are radii, and angles are radians by the right-hand rule.
 *
 * As in expr.h, these calls only record, a mistake such as a negative radius makes zs_model_trace fail, and
 * in C any zs_expr operand may be a plain number. Arrays are borrowed for the call. */
#ifndef ZEROSIEVE_SHAPES_H
#define ZEROSIEVE_SHAPES_H

#include "zerosieve/expr.h"
#include "zerosieve/model.h"

ZS_API zs_expr zs_sphere(zs_expr radius);
ZS_API zs_expr zs_box(zs_expr width, zs_expr depth, zs_expr height);
ZS_API zs_expr zs_rounded_box(zs_expr width, zs_expr depth, zs_expr height, zs_expr radius);
ZS_API zs_expr zs_cylinder(zs_expr radius, zs_expr height);
/* top_radius is 0 for a point. */
ZS_API zs_expr zs_cone(zs_expr radius, zs_expr height, zs_expr top_radius);
/* length is that of the straight part. */
ZS_API zs_expr zs_capsule(zs_expr radius, zs_expr length);
ZS_API zs_expr zs_capsule_between(zs_expr radius, zs_expr x1, zs_expr y1, zs_expr z1, zs_expr x2, zs_expr y2,
                                  zs_expr z2);
ZS_API zs_expr zs_torus(zs_expr ring_radius, zs_expr tube_radius);
ZS_API zs_expr zs_ellipsoid(zs_expr x_radius, zs_expr y_radius, zs_expr z_radius);
/* All that lies behind the plane at that distance along its outward normal. */
ZS_API zs_expr zs_plane(zs_expr nx, zs_expr ny, zs_expr nz, zs_expr distance);
/* An ISO metric external thread, right-handed, with that major diameter. */
ZS_API zs_expr zs_thread(zs_expr diameter, zs_expr pitch, zs_expr length);

/* In x and y. zerosieve/outlines.h adds text and SVG files. */
ZS_API zs_expr zs_circle(zs_expr radius);
ZS_API zs_expr zs_rectangle(zs_expr width, zs_expr depth);
/* xy holds x and y of each vertex in turn, either way round an outline that does not meet itself. After an
 * outline has repeated its first vertex, another may follow, such as a hole in it. */
ZS_API zs_expr zs_polygon(const double *xy, size_t vertices);

/* Sheets that fill space, at least that thick. */
ZS_API zs_expr zs_gyroid(zs_expr period, zs_expr thickness);
ZS_API zs_expr zs_schwarz_p(zs_expr period, zs_expr thickness);
ZS_API zs_expr zs_diamond(zs_expr period, zs_expr thickness);

ZS_API zs_expr zs_union(zs_expr a, zs_expr b);
ZS_API zs_expr zs_intersection(zs_expr a, zs_expr b);
ZS_API zs_expr zs_difference(zs_expr a, zs_expr b);
ZS_API zs_expr zs_smooth_union(zs_expr a, zs_expr b, zs_expr blend);
ZS_API zs_expr zs_smooth_intersection(zs_expr a, zs_expr b, zs_expr blend);
ZS_API zs_expr zs_smooth_difference(zs_expr a, zs_expr b, zs_expr blend);

/* The same of one shape or more. A difference is the first less all the others. */
ZS_API zs_expr zs_union_of(const zs_expr *shapes, size_t count);
ZS_API zs_expr zs_intersection_of(const zs_expr *shapes, size_t count);
ZS_API zs_expr zs_difference_of(const zs_expr *shapes, size_t count);
ZS_API zs_expr zs_smooth_union_of(const zs_expr *shapes, size_t count, zs_expr blend);
ZS_API zs_expr zs_smooth_intersection_of(const zs_expr *shapes, size_t count, zs_expr blend);
ZS_API zs_expr zs_smooth_difference_of(const zs_expr *shapes, size_t count, zs_expr blend);

/* Grows the shape, or shrinks it by a negative distance. */
ZS_API zs_expr zs_offset(zs_expr shape, zs_expr distance);
/* Hollows the shape, and keeps its outer surface. */
ZS_API zs_expr zs_shell(zs_expr shape, zs_expr thickness);
ZS_API zs_expr zs_morph(zs_expr from, zs_expr to, zs_expr fraction);

ZS_API zs_expr zs_translate(zs_expr shape, zs_expr dx, zs_expr dy, zs_expr dz);
/* About the axis through the origin and (ax, ay, az). */
ZS_API zs_expr zs_rotate(zs_expr shape, zs_expr angle, zs_expr ax, zs_expr ay, zs_expr az);
ZS_API zs_expr zs_rotate_x(zs_expr shape, zs_expr angle);
ZS_API zs_expr zs_rotate_y(zs_expr shape, zs_expr angle);
ZS_API zs_expr zs_rotate_z(zs_expr shape, zs_expr angle);
ZS_API zs_expr zs_scale(zs_expr shape, zs_expr factor);
ZS_API zs_expr zs_scale_xyz(zs_expr shape, zs_expr x_factor, zs_expr y_factor, zs_expr z_factor);
/* In the plane through the origin with that normal. */
ZS_API zs_expr zs_mirror(zs_expr shape, zs_expr nx, zs_expr ny, zs_expr nz);
/* About z, by rate radians for each unit of z. */
ZS_API zs_expr zs_twist(zs_expr shape, zs_expr rate);
/* Wraps the x axis round the circle about (0, radius). */
ZS_API zs_expr zs_bend(zs_expr shape, zs_expr radius);
/* count includes the shape itself, which stays where it is. */
ZS_API zs_expr zs_repeat_linear(zs_expr shape, int count, zs_expr dx, zs_expr dy, zs_expr dz);
ZS_API zs_expr zs_repeat_polar(zs_expr shape, int count);
ZS_API zs_expr zs_extrude(zs_expr shape, zs_expr height);
/* About z: the shape's x becomes the distance from the axis, and its y the height. */
ZS_API zs_expr zs_revolve(zs_expr shape);

/* Another model's f at (x, y, z), such as a part from a file. Its parameters become this model's, and its box
 * and other declarations do not. Borrows the model, which may not be a direct callback, for the call. */
ZS_API zs_expr zs_model_at(const zs_model *model, zs_expr x, zs_expr y, zs_expr z);

/* That many degrees, exactly: zs_radians(90) is a right angle, which M_PI / 2 is not. */
ZS_API zs_expr zs_radians(zs_expr degrees);

#ifndef __cplusplus
#define zs_sphere(a) zs_sphere(ZS_LIFT(a))
#define zs_box(a, b, c) zs_box(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_rounded_box(a, b, c, d) zs_rounded_box(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c), ZS_LIFT(d))
#define zs_cylinder(a, b) zs_cylinder(ZS_LIFT(a), ZS_LIFT(b))
#define zs_cone(a, b, c) zs_cone(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_capsule(a, b) zs_capsule(ZS_LIFT(a), ZS_LIFT(b))
#define zs_capsule_between(a, b, c, d, e, f, g)                                                              \
    zs_capsule_between(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c), ZS_LIFT(d), ZS_LIFT(e), ZS_LIFT(f), ZS_LIFT(g))
#define zs_torus(a, b) zs_torus(ZS_LIFT(a), ZS_LIFT(b))
#define zs_ellipsoid(a, b, c) zs_ellipsoid(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_plane(a, b, c, d) zs_plane(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c), ZS_LIFT(d))
#define zs_thread(a, b, c) zs_thread(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_circle(a) zs_circle(ZS_LIFT(a))
#define zs_rectangle(a, b) zs_rectangle(ZS_LIFT(a), ZS_LIFT(b))
#define zs_gyroid(a, b) zs_gyroid(ZS_LIFT(a), ZS_LIFT(b))
#define zs_schwarz_p(a, b) zs_schwarz_p(ZS_LIFT(a), ZS_LIFT(b))
#define zs_diamond(a, b) zs_diamond(ZS_LIFT(a), ZS_LIFT(b))
#define zs_union(a, b) zs_union(ZS_LIFT(a), ZS_LIFT(b))
#define zs_intersection(a, b) zs_intersection(ZS_LIFT(a), ZS_LIFT(b))
#define zs_difference(a, b) zs_difference(ZS_LIFT(a), ZS_LIFT(b))
#define zs_smooth_union(a, b, c) zs_smooth_union(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_smooth_intersection(a, b, c) zs_smooth_intersection(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_smooth_difference(a, b, c) zs_smooth_difference(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_smooth_union_of(a, b, c) zs_smooth_union_of(a, b, ZS_LIFT(c))
#define zs_smooth_intersection_of(a, b, c) zs_smooth_intersection_of(a, b, ZS_LIFT(c))
#define zs_smooth_difference_of(a, b, c) zs_smooth_difference_of(a, b, ZS_LIFT(c))
#define zs_offset(a, b) zs_offset(ZS_LIFT(a), ZS_LIFT(b))
#define zs_shell(a, b) zs_shell(ZS_LIFT(a), ZS_LIFT(b))
#define zs_morph(a, b, c) zs_morph(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_translate(a, b, c, d) zs_translate(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c), ZS_LIFT(d))
#define zs_rotate(a, b, c, d, e) zs_rotate(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c), ZS_LIFT(d), ZS_LIFT(e))
#define zs_rotate_x(a, b) zs_rotate_x(ZS_LIFT(a), ZS_LIFT(b))
#define zs_rotate_y(a, b) zs_rotate_y(ZS_LIFT(a), ZS_LIFT(b))
#define zs_rotate_z(a, b) zs_rotate_z(ZS_LIFT(a), ZS_LIFT(b))
#define zs_scale(a, b) zs_scale(ZS_LIFT(a), ZS_LIFT(b))
#define zs_scale_xyz(a, b, c, d) zs_scale_xyz(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c), ZS_LIFT(d))
#define zs_mirror(a, b, c, d) zs_mirror(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c), ZS_LIFT(d))
#define zs_twist(a, b) zs_twist(ZS_LIFT(a), ZS_LIFT(b))
#define zs_bend(a, b) zs_bend(ZS_LIFT(a), ZS_LIFT(b))
#define zs_repeat_linear(a, b, c, d, e) zs_repeat_linear(ZS_LIFT(a), b, ZS_LIFT(c), ZS_LIFT(d), ZS_LIFT(e))
#define zs_repeat_polar(a, b) zs_repeat_polar(ZS_LIFT(a), b)
#define zs_extrude(a, b) zs_extrude(ZS_LIFT(a), ZS_LIFT(b))
#define zs_revolve(a) zs_revolve(ZS_LIFT(a))
#define zs_model_at(model, x, y, z) zs_model_at(model, ZS_LIFT(x), ZS_LIFT(y), ZS_LIFT(z))
#define zs_radians(a) zs_radians(ZS_LIFT(a))
#endif

#endif
