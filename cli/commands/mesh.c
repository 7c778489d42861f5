/* zerosieve mesh */
#include "cli/command.h"
#include "cli/commands/explain.h"
#include "cli/commands/find_box.h"
#include "cli/commands/tolerance.h"
#include "cli/commands/voxels.h"
#include "cli/commands/zero_region.h"
#include "cli/json.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/outputs.h"
#include "cli/process.h"
#include "cli/report.h"

static tolerance_report tolerance_of(const zs_mesh_info *mesh) {
    return (tolerance_report){mesh->tolerance,
                              mesh->tolerance_proven,
                              mesh->tolerance_loosened,
                              mesh->parts,
                              mesh->voids,
                              mesh->stray_cells,
                              mesh->stray_lo,
                              mesh->stray_hi,
                              3};
}

static void print_volume(const zs_mesh_info *mesh, double volume) {
    print_field("volume", "%.7g%s", volume,
                mesh->open ? ", which means something only if the mesh is closed" : "");
}

static void print_adaptive(const request *r, const run_report *run, const zs_mesh_info *mesh, double volume) {
    const tolerance_report tolerance = tolerance_of(mesh);
    print_field("triangles", "%s, on %s vertices", grouped(mesh->triangles).text,
                grouped(mesh->vertices).text);
    if (!mesh->open) print_parts(&tolerance);
    print_volume(mesh, volume);
    print_field("area", "%.7g", mesh->area);
    print_tolerance(&tolerance);
    print_field("topology", "%s",
                mesh->topology_proven ? "proven" : "unproven, for details smaller than the tolerance");
    print_outcome(run, r, run->times.ms);
}

static void report(const request *r, const run_report *run, const zs_mesh_info *mesh, double volume) {
    const char *topology = mesh->topology_proven ? "proven" : "unproven";
    clear_progress();
    if (r->json) {
        json_begin_object(NULL);
        json_integer("vertices", mesh->vertices);
        json_integer("triangles", mesh->triangles);
        json_number("volume", volume, ROUND_NEAREST);
        json_integer("cells", mesh->cells);
        json_integer("unresolved_cells", mesh->unresolved_cells);
        json_integer("stray_cells", mesh->stray_cells);
        json_string("topology", topology);
        if (mesh->tolerance > 0) {
            const tolerance_report tolerance = tolerance_of(mesh);
            json_tolerance(&tolerance);
            json_number("area", mesh->area, ROUND_NEAREST);
        }
        if (mesh->voxels[0]) json_voxels(mesh->voxels, mesh->voxel_sides, 3);
        json_ms("ms", run->times.ms);
        json_run(run);
        json_end_object();
        return;
    }
    if (mesh->tolerance > 0) {
        print_adaptive(r, run, mesh, volume);
        return;
    }
    if (!mesh->voxels[0]) print_levels(run);
    print_field("vertices", "%s", grouped(mesh->vertices).text);
    print_field("triangles", "%s", grouped(mesh->triangles).text);
    print_volume(mesh, volume);
    if (mesh->topology_proven)
        print_field("topology", "proven");
    else
        print_field("topology", "unproven (unresolved cells: %s)", grouped(mesh->unresolved_cells).text);
    if (mesh->voxels[0]) {
        print_voxels(mesh->voxels, mesh->voxel_sides, 3);
        print_outcome(run, r, run->times.ms);
    } else {
        print_run(run, r, run->times.ms);
    }
}

static void explain(const request *r, const zs_model *model, zs_engine *engine, const zs_mesh_info *mesh) {
    if (r->engine.rounding == ZS_ROUNDING_IGNORE)
        note("note: a mesh closes only over proven cells, so rigorous %s rounding was used instead of "
             "--rounding %s",
             rounding_name(mesh->rounding), rounding_name(r->engine.rounding));
    if (!mesh->triangles && (mesh->cells || mesh->tolerance > 0 || mesh->voxels[0]) &&
        note_zero_region(model, engine, "mesh"))
        return;
    const tolerance_report tolerance = tolerance_of(mesh);
    if (mesh->tolerance > 0 && warn_if_unproven(&tolerance)) return;
    if (mesh->stray_cells)
        note("warning: a thin wall, gap or part may have been missed: %s cells hold surface that the mesh "
             "lacks, within %g:%g,%g:%g,%g:%g; mesh with --tolerance or a higher --level, or look at them "
             "with --unresolved FILE.vtk",
             grouped(mesh->stray_cells).text, mesh->stray_lo[0], mesh->stray_hi[0], mesh->stray_lo[1],
             mesh->stray_hi[1], mesh->stray_lo[2], mesh->stray_hi[2]);
    if (mesh->triangles > 0 || mesh->stray_cells) return;
    if (!mesh->topology_proven && mesh->tolerance > 0)
        note("the mesh is empty: no part of the solid in the box is thicker than twice the tolerance");
    else if (!mesh->topology_proven)
        note("warning: the mesh is empty, but active cells remain (%s), so a thin part may have been missed; "
             "try a higher --level or a smaller --box",
             grouped(mesh->cells).text);
    else if (mesh->open)
        note("the mesh is empty: the box is proven empty of the surface f = 0, and --open leaves out any "
             "caps");
    else
        note("the mesh is empty: the box is proven empty, with f < 0 nowhere in it");
}

static zs_status finish(const request *r, run_report *run, const zs_model *model, zs_engine *engine,
                        zs_mesh *mesh) {
    const double start = now_ms();
    double volume;
    TRY(zs_mesh_volume(mesh, &volume));
    if (r->output) TRY(zs_mesh_write(mesh, r->output, &r->write));
    /* Where a file system ignores letter case, two names show that they are one only once the file exists. */
    if (r->unresolved) TRY(check_distinct_outputs(r, NULL));
    if (r->unresolved) TRY(zs_mesh_write_unresolved(mesh, r->unresolved, &r->write));
    run->output_ms = now_ms() - start;
    const zs_mesh_info *info = zs_mesh_get_info(mesh);
    run->engine = *zs_engine_get_info(engine);
    run->engine.rounding = info->rounding;
    run->in_pieces = info->in_pieces;
    TRY(explain_level(r, engine, run->times.level));
    report(r, run, info, volume);
    explain(r, model, engine, info);
    return ZS_OK;
}

static zs_status mesh_model(const request *r, const zs_model *model) {
    zs_options options = declared_options(r, model);
    options.dimension = 3;
    if (zs_mesh_prepare_options(&options, model, &r->mesh)) {
        /* Rank 0 works alone. The others leave, and do not wait in MPI, so that it can have their cores. */
        if (process_follows()) return ZS_OK;
        options.team = NULL;
        if (!(r->given & GIVEN_THREADS)) options.threads = 0;
    }
    box_text found;
    zs_engine *engine = NULL;
    zs_mesh *mesh = NULL;
    run_report run = {.in_pieces = false};
    zs_status status = r->output && !process_follows() ? zs_mesh_check_output(r->output, &r->write) : ZS_OK;
    if (status == ZS_OK && r->unresolved && !process_follows())
        status = zs_cells_check_output(r->unresolved, 3, &r->write);
    if (status == ZS_OK) status = find_missing_box(&options, &found, model, ZS_SET_SOLID);
    if (status == ZS_OK) status = zs_engine_create(&engine, model, &options);
    if (status == ZS_OK) status = zs_engine_plan_output(engine, ZS_CONTENT_MESH, r->output, &r->write);
    if (status == ZS_OK)
        status = zs_engine_plan_output(engine, ZS_CONTENT_UNRESOLVED_CELLS, r->unresolved, &r->write);
    if (status == ZS_OK) status = time_mesh(&run.times, &mesh, engine, &r->mesh, r->repeat);
    if (status == ZS_OK) status = finish(r, &run, model, engine, mesh);
    zs_mesh_destroy(mesh);
    zs_engine_destroy(engine);
    return status;
}

static zs_status run_mesh(const request *r) {
    zs_model *model;
    TRY(load_only_model(&model, r));
    const zs_status status = mesh_model(r, model);
    zs_model_destroy(model);
    return status;
}

const command mesh_command = {
    "mesh",
    FOR_MESH,
    "MODEL [--box LO:HI] [options]",
    "mesh the boundary of the solid f < 0, to STL, 3MF, PLY, OBJ or VTK",
    "Meshes the boundary of the solid f < 0 in 3D, with caps where it meets the box.\n"
    "The mesh has sharp edges, thin walls and few triangles, and is proven to lie\n"
    "within a tolerance of the surface. With --level, --cell or --plain it is marching\n"
    "cubes on a uniform grid; --level auto sets aside a level or cell size that the\n"
    "model declares. A threshold of a field is by default meshed on its own voxels.\n"
    "-o writes .stl, .3mf, .ply, .obj or .vtk; without it only the mesh's figures are\n"
    "printed.\n",
    "  zerosieve mesh \"difference(box(40,20,10), cylinder(4,12))\" -o block.stl\n"
    "  zerosieve mesh part.zs --param r=2 --tolerance 0.02 -o part.stl\n"
    "  zerosieve mesh part.zs --box 0:40,0:20,0:5 --cell 0.1 -o part.vtk\n",
    .run = run_mesh,
};
