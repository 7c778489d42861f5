/* The writers of single formats. Each fills an open file; write.c picks one, and opens and finishes the file.
 * Their options are complete and checked, and they run in the default floating-point environment. */
#ifndef ZS_MESHING_WRITE_H
#define ZS_MESHING_WRITE_H

#include "base/output_file.h"
#include "zerosieve/files.h"

/* How often a long loop asks whether the file has failed. */
enum { ZS_RECORDS_PER_CHECK = 4096 };

zs_status zs_mesh_write_vtk(zs_mesh *mesh, zs_output *file, const zs_write_options *options);
zs_status zs_mesh_write_stl(zs_mesh *mesh, zs_output *file, const zs_write_options *options);

/* The engine stands at a level. */
zs_status zs_cells_write_vtk(zs_engine *engine, zs_output *file, const zs_write_options *options);
zs_status zs_cells_write_csv(zs_engine *engine, zs_output *file, const zs_write_options *options);

#endif
