/* Marching cubes from an engine to an indexed mesh: the order of the steps, and the buffers between them. */
#include <inttypes.h>
#include <math.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "meshing/uniform/mesher.h"

/* How often f is likely to be evaluated for the corners of a block, and for one vertex. */
enum { CORNER_QUESTIONS = 8, VERTEX_QUESTIONS = 6 };

enum { BLOCKS_PER_THREAD = 8 * ZS_TILE, MOST_BLOCKS_WITH_SPARES = 1 << 22 };

/* How each step evaluates f. */
typedef struct mesh_methods {
    zs_method quick, careful;         /* They find the corners' signs. */
    zs_method values;                 /* It places the vertices. */
    zs_method normals, proof, strays; /* They are used only with gradients. */
} mesh_methods;

typedef struct build_state {
    zs_engine *engine;
    zs_backend *backend;
    int level;
    bool finds_roots, has_gradients; /* The gradients are for normals and the proof. */
    zs_vertex_job placement;
    zs_descent descent;
    zs_level_record levels[ZS_TREE_LEVELS];
    zs_tree tree;
    zs_buffer links, next_links, tree_copy, own_corners, negative, slack, records, tiles, tables, undefined;
    zs_buffer doubtful, flag;
} build_state;

/* Vertices stay 4 ulps from the ends of their edges, so that all are distinct and no three in a cell are
 * collinear. That distance may be 1/32 of a whole edge, or 1/4 of one that the box cuts short. This returns
 * the resolution of whole cells that would be as demanding as the grid's cells. */
static double vertex_resolution(const zs_grid *grid, int level) {
    return fmin(zs_grid_uncut_resolution(grid, level), 8 * zs_grid_resolution(grid, level));
}

bool zs_mesh_needs_doubles(const zs_grid *grid, int level) {
    for (int axis = 0; axis < 3; axis++) {
        const double size = zs_grid_magnitude(grid, axis);
        if (!(size > 0x1p-80 && size < 0x1p100)) return true;
    }
    return vertex_resolution(grid, level) < 0x1p-16;
}

static zs_status choose_vertex_type(const zs_grid *grid, int level, zs_vertex_job *placement) {
    placement->doubles = zs_mesh_needs_doubles(grid, level);
    const double ulps = placement->doubles ? 0x1p-50 : 0x1p-21;
    placement->margin = fmax(0x1p-10, ulps / zs_grid_uncut_resolution(grid, level));
    for (int axis = 0; axis < 3; axis++) {
        const double resolution = zs_grid_last_length(grid, axis, level) / zs_grid_magnitude(grid, axis);
        placement->last_margin[axis] = fmax(placement->margin, ulps / resolution);
    }
    const double longest = fmax(fmax(grid->root[0].hi, grid->root[1].hi), grid->root[2].hi);
    placement->context.point_error = ldexp(1, ilogb(placement->margin * longest) + 2 - level);
    if (vertex_resolution(grid, level) >= 0x1p-45) return ZS_OK;
    return ZS_FAIL(ZS_LIMIT,
                   "at level %d the cells are too small, for their distance from the origin, to hold "
                   "distinct vertices even in f64",
                   level);
}

/* The methods are worked out afresh for each step, because the descent may change the level's precision. */
static mesh_methods methods_of(const build_state *b) {
    const zs_engine *engine = b->engine;
    const zs_rounding rounding = b->descent.rounding;
    const zs_precision precision = zs_plan_precision(engine, b->level);
    mesh_methods m = {.quick = zs_plan_points(engine, precision, rounding),
                      .careful = zs_plan_points(engine, ZS_PRECISION_F64, rounding),
                      .values = zs_plan_values(engine, b->placement.doubles ? ZS_PRECISION_F64 : precision),
                      .proof = {ZS_KIND_SLOPES, precision, rounding, false, 0},
                      .strays = zs_plan_values(engine, ZS_PRECISION_F64)};
    if (m.careful.kind == ZS_KIND_FORM) m.careful.kind = ZS_KIND_INTERVAL; /* which can tell an exact zero */
    m.normals = m.values;
    m.normals.kind = ZS_KIND_SLOPE;
    return m;
}

static zs_kernel_id placing_kernel(const build_state *b) {
    return b->finds_roots ? ZS_KERNEL_search_vertices : ZS_KERNEL_interpolate_vertices;
}

/* Names the coming kernels, so that the back end can compile them in parallel. It assumes that pruned tapes
 * need few slots, as most do by the last level. */
static void announce_kernels(const build_state *b) {
    mesh_methods m = methods_of(b);
    if (b->engine->prunable.links.data)
        m.quick.slots = m.careful.slots = m.values.slots = m.normals.slots = m.proof.slots = m.strays.slots =
            1;
    const zs_corner_job corners = {.own_only = b->engine->use_sparse};
    const zs_launch launches[] = {{ZS_JOB(sign_corners, &corners), .method = m.quick},
                                  {.kernel = ZS_KERNEL_settle_corners, .method = m.careful},
                                  {.kernel = placing_kernel(b), .method = m.values},
                                  {.kernel = ZS_KERNEL_prove_blocks, .method = m.proof},
                                  {.kernel = ZS_KERNEL_vertex_normals, .method = m.normals},
                                  {.kernel = ZS_KERNEL_find_strays, .method = m.strays}};
    b->backend->ops->expect(b->backend, launches, b->has_gradients ? 6 : 3);
}

/* Clears a byte in device memory, for a kernel to set. */
static zs_status clear_flag(build_state *b) {
    if (!b->flag.data) ZS_TRY(zs_memory_take(b->backend, 1, 1, &b->flag));
    return b->backend->ops->fill(b->backend, b->flag.data, 0, 1);
}

/* Allocates the links of `count` cells, and of a sentinel after them that links only to itself. */
static zs_status take_links(build_state *b, uint32_t count, zs_buffer *links) {
    const uint32_t none[3] = {count, count, count};
    ZS_TRY(zs_memory_take(b->backend, (uint64_t)count + 1, sizeof none, links));
    return b->backend->ops->upload(b->backend, (char *)links->data + count * sizeof none, none, sizeof none);
}

/* Descends to the mesh's level. The descent's list then holds the blocks, and b->links their neighbours. */
static zs_status descend(build_state *b) {
    static const uint32_t no_neighbours[3] = {1, 1, 1};
    ZS_TRY(take_links(b, 1, &b->links));
    ZS_TRY(b->backend->ops->upload(b->backend, b->links.data, no_neighbours, sizeof no_neighbours));
    for (int level = 0; level <= b->level; level++) {
        const zs_level_record *record = &b->levels[level];
        ZS_TRY(zs_descent_step(b->engine, &b->descent, b->level, &b->levels[level]));
        zs_tree_level *step = &b->tree.levels[level];
        *step = (zs_tree_level){record->active.data, record->inside.data, record->first.data,
                                (uint32_t)record->parents, (uint32_t)b->descent.stats[level].cells};
        if (level == b->level) break;
        ZS_TRY(take_links(b, step->children, &b->next_links));
        const zs_link_job job = {*step, b->links.data, b->next_links.data};
        const zs_launch launch = {ZS_JOB(link_children, &job), .items = step->parents,
                                  .grain = BLOCKS_PER_THREAD};
        if (step->children) ZS_TRY(zs_backend_launch(b->backend, launch));
        zs_memory_give(b->backend, &b->links);
        b->links = b->next_links;
        b->next_links = (zs_buffer){0};
    }
    return ZS_OK;
}

/* Finds the negative corners: by a quick enclosure where that proves a sign, and otherwise in f64. */
static zs_status sign_corners(build_state *b, const zs_batch *quick, const zs_batch *careful,
                              const zs_blocks *blocks) {
    zs_backend *backend = b->backend;
    ZS_TRY(zs_memory_take(backend, blocks->count, sizeof(uint32_t), &b->doubtful));
    ZS_TRY(clear_flag(b));
    zs_corner_job job = {zs_batch_context(backend, quick),
                         *blocks,
                         b->tree_copy.data,
                         quick->use_sparse,
                         b->doubtful.data,
                         b->flag.data};
    ZS_TRY(zs_backend_launch(backend, (zs_launch){ZS_JOB(sign_corners, &job), .items = blocks->count,
                                                  .method = quick->method, .questions = CORNER_QUESTIONS,
                                                  .grain = 512}));
    if (blocks->slack) ZS_TRY(backend->ops->fill(backend, blocks->slack, 0, blocks->count * sizeof(float)));
    uint8_t any_doubt = 0;
    ZS_TRY(backend->ops->download(backend, &any_doubt, b->flag.data, 1));
    job.context = zs_batch_context(backend, careful);
    if (any_doubt)
        ZS_TRY(zs_backend_launch(backend,
                                 (zs_launch){ZS_JOB(settle_corners, &job), .items = blocks->count,
                                             .method = careful->method, .questions = CORNER_QUESTIONS}));
    zs_memory_give(backend, &b->doubtful);
    return ZS_OK;
}

static zs_status find_signs(build_state *b, zs_blocks *blocks) {
    const zs_engine *engine = b->engine;
    const zs_cell_list list = b->descent.lists[ZS_LIST_ACTIVE];
    const mesh_methods methods = methods_of(b);
    const zs_batch quick = zs_descent_batch(engine, &b->descent, b->level, methods.quick);
    const zs_batch careful = zs_descent_batch(engine, &b->descent, b->level, methods.careful);

    b->tree.depth = b->level;
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t last = b->tree.last[axis] = (uint32_t)quick.frame.last[axis];
        blocks->halved |= (~last & 1) << axis;
        for (int bit = 1; bit < 21; bit++)
            blocks->last_key |= (uint64_t)(last >> bit & 1) << (3 * (bit - 1) + axis);
    }
    ZS_TRY(zs_memory_take(b->backend, list.count, sizeof(uint32_t), &b->negative));
    if (b->has_gradients) ZS_TRY(zs_memory_take(b->backend, list.count, sizeof(float), &b->slack));
    blocks->negative = b->negative.data;
    blocks->slack = b->slack.data;
    ZS_TRY(zs_memory_take(b->backend, 1, sizeof b->tree, &b->tree_copy));
    ZS_TRY(b->backend->ops->upload(b->backend, b->tree_copy.data, &b->tree, sizeof b->tree));
    ZS_TRY(sign_corners(b, &quick, &careful, blocks));
    if (!quick.use_sparse) return ZS_OK;
    b->own_corners = b->negative;
    ZS_TRY(zs_memory_take(b->backend, list.count, sizeof(uint32_t), &b->negative));
    const zs_share_job job = {*blocks, b->tree_copy.data, b->negative.data};
    blocks->negative = b->negative.data;
    ZS_TRY(zs_backend_launch(b->backend, (zs_launch){ZS_JOB(share_corners, &job), .items = blocks->count,
                                                     .grain = BLOCKS_PER_THREAD}));
    zs_memory_give(b->backend, &b->own_corners);
    return ZS_OK;
}

static zs_status count_output(build_state *b, zs_blocks *blocks, zs_mesh_counts *total) {
    static const zs_block_record nothing = {0};
    zs_backend *backend = b->backend;
    ZS_TRY(zs_memory_take(backend, 1, sizeof(zs_mesh_tables), &b->tables));
    ZS_TRY(zs_memory_take(backend, (uint64_t)blocks->count + 1, sizeof nothing, &b->records));
    ZS_TRY(zs_memory_take(backend, blocks->count / ZS_TILE + 2, sizeof(zs_mesh_counts), &b->tiles));
    blocks->tables = b->tables.data;
    blocks->records = b->records.data;
    blocks->tiles = b->tiles.data;
    ZS_TRY(backend->ops->upload(backend, b->tables.data, zs_mesh_tables_get(), sizeof(zs_mesh_tables)));
    ZS_TRY(backend->ops->upload(backend, blocks->records + blocks->count, &nothing, sizeof nothing));
    const uint64_t tiles = zs_tiles_for(blocks->count); /* An extra, empty tile gets the totals. */
    ZS_TRY(zs_backend_launch(backend, (zs_launch){ZS_JOB(count_blocks, blocks), .items = tiles + 1,
                                                  .grain = BLOCKS_PER_THREAD / ZS_TILE}));
    ZS_TRY(backend->ops->scan(backend, blocks->tiles, tiles + 1));
    ZS_TRY(backend->ops->download(backend, total, blocks->tiles + tiles, sizeof *total));
    if (total->vertices < UINT32_MAX) return ZS_OK;
    backend->memory.refused = true;
    return ZS_FAIL(ZS_LIMIT, "the mesh has %" PRIu64 " vertices, more than 32-bit indices can number",
                   total->vertices);
}

/* Sets *before to where a block's output starts. Past the last block, it keeps the totals that it holds. */
static zs_status output_before(const build_state *b, const zs_blocks *blocks, uint64_t block,
                               zs_mesh_counts *before) {
    if (block == blocks->count) return ZS_OK;
    zs_block_record record;
    ZS_TRY(b->backend->ops->download(b->backend, before, blocks->tiles + block / ZS_TILE, sizeof *before));
    ZS_TRY(b->backend->ops->download(b->backend, &record, blocks->records + block, sizeof record));
    before->vertices += record.first_vertex;
    before->triangles += record.first_triangle;
    return ZS_OK;
}

/* Removes the halo of a piece, and the triangles of an open mesh that lie at breaks in f. */
static zs_status drop_unwanted(const build_state *b, zs_mesh *mesh, const zs_blocks *blocks) {
    const zs_mesh_counts all = {mesh->info.vertices, mesh->info.triangles, 0};
    zs_mesh_counts range[2] = {mesh->only ? all : (zs_mesh_counts){0}, all};
    for (int end = 0; end < 2 && mesh->only; end++)
        ZS_TRY(output_before(b, blocks, blocks->own[end], &range[end]));
    return zs_mesh_drop(mesh, b->engine, b->undefined, range);
}

static zs_status run_on_vertices(const build_state *b, zs_kernel_id kernel, zs_method method,
                                 uint64_t count) {
    const zs_batch batch = zs_descent_batch(b->engine, &b->descent, b->level, method);
    zs_vertex_job job = b->placement;
    job.context = zs_batch_context(b->backend, &batch);
    job.context.point_error = b->placement.context.point_error;
    const unsigned questions = kernel == ZS_KERNEL_vertex_normals ? 1 : VERTEX_QUESTIONS;
    return zs_backend_launch(
        b->backend, (zs_launch){kernel, &job, count, .method = batch.method, .questions = questions});
}

/* On the host, the mesh's arrays take no room until they are written. So freeing the spare buffers first
 * lowers the peak. A small mesh keeps them, to be quick when it is made again. */
static void make_room(const build_state *b, const zs_blocks *blocks) {
    if (b->backend->can.host_memory && blocks->count > MOST_BLOCKS_WITH_SPARES) zs_memory_trim(b->backend);
}

static zs_status emit_and_place(build_state *b, zs_mesh *mesh, const zs_blocks *blocks) {
    zs_backend *backend = b->backend;
    const uint64_t count = mesh->info.vertices;
    if (mesh->info.open && b->engine->analysis.may_break)
        ZS_TRY(zs_memory_take(backend, count, 1, &b->undefined));
    ZS_TRY(clear_flag(b));
    make_room(b, blocks);
    const zs_emit_job emit = {*blocks, mesh->buffers[ZS_MESH_VERTICES].data,
                              mesh->buffers[ZS_MESH_TRIANGLES].data,
                              zs_uint32_per_vertex(b->placement.doubles), b->flag.data};
    ZS_TRY(zs_backend_launch(backend, (zs_launch){ZS_JOB(emit_blocks, &emit), .items = blocks->count,
                                                  .grain = BLOCKS_PER_THREAD}));
    zs_memory_give(backend, &b->links);
    zs_memory_give(backend, &b->negative);
    zs_memory_give(backend, &b->slack);
    if (b->has_gradients) make_room(b, blocks);
    const mesh_methods methods = methods_of(b);
    b->placement.blocks = *blocks;
    b->placement.vertices = mesh->buffers[ZS_MESH_VERTICES].data;
    b->placement.normals = mesh->buffers[ZS_MESH_NORMALS].data;
    b->placement.undefined = b->undefined.data;
    ZS_TRY(run_on_vertices(b, placing_kernel(b), methods.values, count));
    uint8_t missing_vertex = 0;
    ZS_TRY(backend->ops->download(backend, &missing_vertex, b->flag.data, 1));
    if (missing_vertex)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "the mesh does not close, because f has both signs in a cell that its enclosure "
                       "proved to have one; a direct callback must enclose f over the whole cell");
    if (b->has_gradients) {
        ZS_TRY(run_on_vertices(b, ZS_KERNEL_vertex_normals, methods.normals, count));
        ZS_TRY(backend->ops->finish(backend));
    }
    return drop_unwanted(b, mesh, blocks);
}

static zs_status march(build_state *b, zs_mesh *mesh) {
    zs_backend *backend = b->backend;
    const zs_cell_list list = b->descent.lists[ZS_LIST_ACTIVE];
    zs_blocks blocks = {.keys = list.keys.data,
                        .links = b->links.data,
                        .active = b->levels[b->level].active.data,
                        .inside = b->levels[b->level].inside.data,
                        .count = (uint32_t)list.count,
                        .caps = !mesh->info.open,
                        .own = {0, list.count}};
    const bool has_halo = mesh->only && mesh->only->level < b->level;
    if (has_halo)
        ZS_TRY(zs_subtrees_find(backend, mesh->only, blocks.keys, list.count, b->level - 1, blocks.own));
    zs_mesh_counts total = {0};
    if (blocks.count) {
        ZS_TRY(find_signs(b, &blocks));
        ZS_TRY(count_output(b, &blocks, &total));
    }
    if (has_halo) ZS_TRY(zs_masks_count(backend, blocks.active, blocks.inside, blocks.own, &total.cells));
    mesh->info.vertices = total.vertices;
    mesh->info.triangles = total.triangles;
    mesh->info.cells = mesh->info.unresolved_cells = total.cells;
    ZS_TRY(zs_mesh_allocate(mesh, ZS_MESH_VERTICES));
    ZS_TRY(zs_mesh_allocate(mesh, ZS_MESH_TRIANGLES));
    if (b->has_gradients) ZS_TRY(zs_mesh_allocate(mesh, ZS_MESH_NORMALS));
    if (b->has_gradients && total.cells)
        ZS_TRY(zs_mesh_prove(mesh, &(zs_proof_inputs){b->engine, &b->descent, b->tree_copy.data, &blocks,
                                                      methods_of(b).proof, methods_of(b).strays}));
    return total.vertices && !mesh->blocks_out_of_range ? emit_and_place(b, mesh, &blocks) : ZS_OK;
}

/* A very long tape is several times slower to prune if all of f's values must be kept. The proof needs only
 * the values in active cells, which are mostly within a few times the range of f over a cell. */
bool zs_mesh_limits_range(const zs_engine *engine, const zs_mesh_options *options) {
    return !options->plain && zs_prunable_is_large(&engine->prunable);
}

zs_status zs_mesh_build(zs_mesh *mesh, zs_engine *engine, const zs_mesh_options *options, int level,
                        bool all_values) {
    build_state b = {
        .engine = engine, .backend = engine->backend, .level = level, .finds_roots = !options->plain};
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, level, level);
    b.descent = (zs_descent){.level = -1, .rounding = zs_plan_proof_rounding(engine), .only = mesh->only};
    b.has_gradients = b.finds_roots && !b.backend->model->direct;
    const bool narrow = !all_values && zs_mesh_limits_range(engine, options);
    b.descent.exact_range_factor = !b.has_gradients ? 0 : narrow ? ldexp(3, -level) : (double)INFINITY;
    ZS_TRY(choose_vertex_type(&engine->grid, level, &b.placement));
    if (b.placement.doubles && b.backend->model->direct && engine->options.precision == ZS_PRECISION_F32)
        return ZS_FAIL(ZS_UNSUPPORTED,
                       "at level %d the vertices need f64, and the direct callback works only in f32",
                       b.level);
    mesh->info = (zs_mesh_info){.vertex_type = b.placement.doubles ? ZS_PRECISION_F64 : ZS_PRECISION_F32,
                                .level = b.level,
                                .rounding = b.descent.rounding,
                                .open = options->open};
    mesh->grid = *zs_engine_get_info(engine);
    mesh->grid.level = level;
    mesh->grid.rounding = b.descent.rounding;

    const double start = zs_backend_work_ms(b.backend);
    if (b.backend->can.compiles) announce_kernels(&b);
    zs_status status = descend(&b);
    if (status == ZS_OK) {
        status = march(&b, mesh);
        if (status != ZS_OK) zs_error_set("stopped while meshing level %d: %s", b.level, zs_error_message());
    }
    if (b.backend->can.compiles) b.backend->ops->expect(b.backend, NULL, 0);
    mesh->info.ms = zs_backend_work_ms(b.backend) - start;
    mesh->info.topology_proven = !mesh->info.unresolved_cells;

    for (int i = 0; i <= level; i++) {
        mesh->stats[i] = b.descent.stats[i];
        mesh->stats[i].cells = b.descent.own_cells[i];
        zs_level_record_release(b.backend, &b.levels[i]);
    }
    zs_descent_reset(b.backend, &b.descent);
    zs_buffer *const scratch[] = {&b.links,    &b.next_links, &b.tree_copy, &b.own_corners,
                                  &b.negative, &b.slack,      &b.records,   &b.tiles,
                                  &b.tables,   &b.undefined,  &b.doubtful,  &b.flag};
    for (size_t i = 0; i < sizeof scratch / sizeof(zs_buffer *); i++) zs_memory_give(b.backend, scratch[i]);
    return status;
}
