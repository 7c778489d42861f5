/* Writing cells, meshes and contours. The path's extension picks the format, in any letter case. A file is
 * written whole or not at all, and one that was there before survives a failure. A result is never written
 * over a file that its model was loaded from or samples: that is ZS_BAD_INPUT. */
#ifndef ZEROSIEVE_FILES_H
#define ZEROSIEVE_FILES_H

#include "zerosieve/contour.h"
#include "zerosieve/engine.h"
#include "zerosieve/mesh.h"

/* The length that 1 in the model stands for. */
typedef enum zs_units {
    ZS_UNITS_MILLIMETRE = 0,
    ZS_UNITS_MICRON = 1,
    ZS_UNITS_CENTIMETRE = 2,
    ZS_UNITS_METRE = 3,
    ZS_UNITS_INCH = 4,
    ZS_UNITS_FOOT = 5
} zs_units;

typedef struct zs_write_options {
    uint32_t initialised;
    bool ascii;     /* text in place of binary, for formats that have both */
    int image_size; /* pixels along a picture's longer side; 0 for 1024 */
    zs_units units; /* for formats that name them; no coordinate is scaled */
    /* Called many times a second while a mesh or cells are written, with -2 for the levels. Return false to
     * stop with ZS_CANCELLED. */
    bool (*progress)(const zs_progress *progress, void *user);
    void *progress_user;
} zs_write_options;

static inline zs_write_options zs_default_write_options(void) {
    zs_write_options options = {ZS_INITIALISED, false, 0, ZS_UNITS_MILLIMETRE, NULL, NULL};
    return options;
}

/* .3mf, .obj, .ply, .stl or .vtk (legacy, polygons). ZS_LIMIT for counts past the format's, and
 * ZS_UNSUPPORTED for STL if the vertices are doubles. */
ZS_API zs_status zs_mesh_write(zs_mesh *mesh, const char *path, const zs_write_options *options);

/* .svg or .vtk (legacy, lines). */
ZS_API zs_status zs_contour_write(const zs_contour *contour, const char *path,
                                  const zs_write_options *options);

/* The cells of zs_mesh_unresolved_cells, as .vtk. */
ZS_API zs_status zs_mesh_write_unresolved(zs_mesh *mesh, const char *path, const zs_write_options *options);

/* The active cells of the present level: .csv (integer coordinates), .vtk (legacy: voxels, pixels or
 * lines), or in 1D and 2D .png (the tree, a colour a level, for which the engine descends again). */
ZS_API zs_status zs_cells_write(zs_engine *engine, const char *path, const zs_write_options *options);

/* Say before the work whether those calls know the format and could create the file. They leave nothing. */
ZS_API zs_status zs_mesh_check_output(const char *path, const zs_write_options *options);
ZS_API zs_status zs_contour_check_output(const char *path, const zs_write_options *options);
ZS_API zs_status zs_cells_check_output(const char *path, int dimension, const zs_write_options *options);

/* Says before the work whether two of the paths lead to one file, or one of them to a file that the model was
 * loaded from or samples, by any spelling or link. The outputs need not exist yet, and model may be NULL. */
ZS_API zs_status zs_check_distinct_outputs(const zs_model *model, const char *const *paths, size_t count);

typedef enum zs_content {
    ZS_CONTENT_CELLS = 0, /* of the target level */
    ZS_CONTENT_MESH = 1,
    ZS_CONTENT_UNRESOLVED_CELLS = 2,
    ZS_CONTENT_SOLUTION = 3
} zs_content;

/* Tells the engine that its results of that kind will be written to path, or with NULL that they will not.
 * The call that makes one then fails as writing it would, but as soon as the result is proven not to fit the
 * format. Only the path's extension is looked at. */
ZS_API zs_status zs_engine_plan_output(zs_engine *engine, zs_content content, const char *path,
                                       const zs_write_options *options);

#endif
