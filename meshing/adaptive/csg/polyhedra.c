#include "meshing/adaptive/csg/polyhedra.h"

#include <float.h>
#include <string.h>

#include "base/heartbeat.h"
#include "meshing/adaptive/csg/local.h"

/* No more polyhedra are made once they have MOST_FACETS in all. */
enum { MOST_FACETS = 1 << 22, MOST_VALENCE = 1 << 13, SPARE_FACETS = 256, MOST_EXACT = 256 };

/* Far below the least margin. */
#define MOST_BLUR 0x1p-30

/* Wider gaps are not closed. */
#define MOST_GAP 0x1p-21

/* The cosine of the angle up to which an edge is shallow. */
#define SHALLOW 0.87

/* ---- Placing the triangles. ---- */

/* Sets the columns of the inverse of the axes' matrix, and returns its determinant. */
static double invert(const zs_linear axes[3], vec columns[3]) {
    const double determinant = vec_dot(axes[0].normal, vec_cross(axes[1].normal, axes[2].normal));
    for (int k = 0; k < 3; k++)
        columns[k] =
            vec_scale(1 / determinant, vec_cross(axes[(k + 1) % 3].normal, axes[(k + 2) % 3].normal));
    return determinant;
}

/* The greatest sum along a row of the Gram matrix bounds its eigenvalues. */
static void measure_axes(zs_polyhedron *p) {
    double most = 0, least = INFINITY;
    for (int i = 0; i < 3; i++) {
        double others = 0;
        for (int j = 1; j < 3; j++) others += fabs(vec_dot(p->axes[i].normal, p->axes[(i + j) % 3].normal));
        most = fmax(most, vec_square(p->axes[i].normal) + others);
        least = fmin(least, vec_square(p->axes[i].normal) - others);
    }
    p->steepness = sqrt(most) * (1 + 0x1p-48);
    p->is_similar = least > most * (1 - 0x1p-40);
}

/* Rounding: the inverse is off by a few roundings times the square of its condition. */
static zs_status place(zs_polyhedron *p, const zs_facets *given, bool *is_fit) {
    vec columns[3];
    const int is_mirrored = invert(p->axes, columns) < 0;
    zs_surface *s = &p->surface;
    p->given = given->corners.count / 3;
    ZS_TRY(zs_surface_allocate(s, given->coordinates.count / 3,
                               p->given + p->given / 4 + (uint64_t)SPARE_FACETS));
    double farthest = 1, condition = 0;
    for (size_t v = 0; v < s->vertex_count; v++) {
        for (int k = 0; k < 3; k++)
            s->points[v] =
                vec_step(s->points[v], given->coordinates.items[3 * v + k] - p->axes[k].offset, columns[k]);
        farthest = fmax(farthest, vec_length(s->points[v]));
    }
    for (int k = 0; k < 3; k++) {
        p->blur += vec_length(columns[k]) * (given->error + farthest * p->axes[k].err);
        condition += vec_length(columns[k]) * p->steepness;
    }
    p->blur += 0x1p-49 * farthest * condition * condition;
    *is_fit = p->blur < MOST_BLUR;
    for (uint32_t t = 0; t < p->given && *is_fit; t++) {
        const uint32_t *v = given->corners.items + 3 * (size_t)t;
        *is_fit = v[0] != v[1] && v[1] != v[2] && v[2] != v[0];
        zs_surface_set(s, t, v[0], v[1 + is_mirrored], v[2 - is_mirrored]);
    }
    return ZS_OK;
}

/* A triangle may be split again and again, so the gaps add up. `moved` is 0 for each triangle. */
static void close_seams(zs_polyhedron *p, double *moved) {
    zs_surface *s = &p->surface;
    uint32_t count = p->given;
    for (uint32_t side = 0; side < 3 * p->given; side++) p->is_at_seam[side / 3] |= zs_side_is_open(s, side);
    for (uint32_t side = 0; side < 3 * count; side++)
        for (uint32_t vertex = s->vertices[side]; (side >= 3 * p->given || p->is_at_seam[side / 3]) &&
                                                  vertex != ZS_NONE && count < s->triangle_count;) {
            const zs_stitch stitch = zs_surface_stitch_at(s, vertex, MOST_GAP, count);
            if ((vertex = stitch.vertex) == ZS_NONE) break;
            moved[count++] = moved[stitch.triangle] += stitch.gap;
            p->seam = fmax(p->seam, moved[stitch.triangle]);
        }
    s->triangle_count = count;
}

/* Whether each edge has two faces. */
static bool link(zs_polyhedron *p) {
    const zs_surface *s = &p->surface;
    for (uint32_t side = 0; side < 3 * s->triangle_count; side++)
        p->across[side] = zs_surface_side(s, s->vertices[zs_corner_after(side)], s->vertices[side]);
    for (uint32_t side = 0; side < 3 * s->triangle_count; side++)
        if (p->across[side] == ZS_NONE || p->across[p->across[side]] != side) return false;
    return true;
}

/* ---- Regions. ---- */

typedef struct ranked_facet {
    float height;
    uint32_t facet;
} ranked_facet;

static int compare_facets(const void *left, const void *right) {
    const ranked_facet *a = left, *b = right;
    if (a->height != b->height) return a->height > b->height ? -1 : 1;
    return (a->facet > b->facet) - (a->facet < b->facet);
}

/* A region grows from its highest facet, whose plane is known best. Its prominence is its mean width times
 * the mean turn at its border. */
static zs_status grow_region(zs_polyhedron *p, uint32_t seed, double thickness, uint32_t *queue) {
    const vec normal = p->normals[seed];
    const double offset = vec_dot(normal, zs_polyhedron_corner(p, 3 * seed));
    double area = 0, border = DBL_MIN, turn = 0;
    p->region_of[queue[0] = seed] = p->regions.count;
    for (uint32_t i = 0, end = 1; i < end; i++)
        for (uint32_t side = 3 * queue[i]; side < 3 * queue[i] + 3; side++) {
            const uint32_t next = p->across[side] / 3;
            const vec from = zs_polyhedron_corner(p, side),
                      to = zs_polyhedron_corner(p, zs_corner_after(side)),
                      apex = zs_polyhedron_corner(p, zs_corner_before(p->across[side]));
            if (side % 3 == 0)
                area += vec_length(triangle_normal(from, to, zs_polyhedron_corner(p, side + 2))) / 2;
            if (p->region_of[next] == ZS_NONE && fabs(vec_dot(normal, apex) - offset) <= thickness &&
                vec_dot(normal, p->normals[next]) > SHALLOW)
                p->region_of[queue[end++] = next] = p->regions.count;
            if (p->region_of[next] == p->regions.count) continue;
            border += vec_length(vec_sub(to, from));
            turn += vec_length(vec_sub(to, from)) * vec_length(vec_sub(normal, p->normals[next]));
        }
    return ZS_PUSH(p->regions,
                   ((zs_flat_region){normal, offset, (float)(area / border * turn / border), ZS_NONE}));
}

/* `sheet_of` starts as ZS_NONE for each facet. */
static void find_sheets(zs_polyhedron *p, uint32_t *queue, uint32_t *sheet_of) {
    for (uint32_t seed = 0; seed < p->surface.triangle_count; seed++) {
        if (sheet_of[seed] != ZS_NONE) continue;
        sheet_of[queue[0] = seed] = seed;
        for (uint32_t i = 0, end = 1; i < end; i++) {
            p->regions.items[p->region_of[queue[i]]].sheet = seed;
            for (uint32_t side = 3 * queue[i]; side < 3 * queue[i] + 3; side++) {
                const uint32_t next = p->across[side] / 3;
                if (sheet_of[next] == ZS_NONE && vec_dot(p->normals[queue[i]], p->normals[next]) > SHALLOW)
                    sheet_of[queue[end++] = next] = seed;
            }
        }
    }
}

static zs_status describe(zs_polyhedron *p, ranked_facet *ranked, uint32_t *scratch) {
    const uint32_t count = p->surface.triangle_count;
    for (uint32_t t = 0; t < count; t++) {
        const vec a = zs_polyhedron_corner(p, 3 * t), b = zs_polyhedron_corner(p, 3 * t + 1),
                  c = zs_polyhedron_corner(p, 3 * t + 2), normal = triangle_normal(a, b, c);
        p->normals[t] = vec_unit(normal);
        p->heights[t] = (float)sqrt(vec_square(normal) / (longest_side_squared(a, b, c) + DBL_MIN));
        p->region_of[t] = scratch[count + t] = ZS_NONE;
        ranked[t] = (ranked_facet){p->heights[t], t};
        const aabb box = bounds_of(&p->surface, t);
        p->bounds = t ? bounds_hull(p->bounds, &box) : box;
        p->items[t].name = t;
        for (int k = 0; k < 3; k++) { /* Rounding keeps the order of numbers, so boxes that meet still do. */
            p->items[t].lo[k] = (float)box.lo.at[k];
            p->items[t].hi[k] = (float)box.hi.at[k];
        }
    }
    qsort(ranked, count, sizeof *ranked, compare_facets);
    for (uint32_t i = 0; i < count; i++) {
        ZS_TRY(zs_heartbeat_at(i));
        if (p->region_of[ranked[i].facet] == ZS_NONE)
            ZS_TRY(grow_region(p, ranked[i].facet, 0x1p-22, scratch));
    }
    find_sheets(p, scratch, scratch + count);
    return zs_bvh_build(&p->tree, p->items, count, 4);
}

static zs_status build(zs_polyhedron *p, const zs_facets *given, bool *is_fit) {
    measure_axes(p);
    ZS_TRY(place(p, given, is_fit));
    for (uint32_t v = 0; v < p->surface.vertex_count && *is_fit; v++)
        *is_fit = zs_surface_valence(&p->surface, v) <= MOST_VALENCE;
    if (!*is_fit) return ZS_OK;
    double *moved = calloc(p->surface.triangle_count, sizeof *moved);
    p->is_at_seam = calloc(p->surface.triangle_count, sizeof *p->is_at_seam);
    if (moved && p->is_at_seam) close_seams(p, moved);
    free(moved);
    if (!moved || !p->is_at_seam) return ZS_FAIL_MEMORY();
    const size_t count = p->surface.triangle_count;
    if (!(p->across = calloc(3 * count, sizeof *p->across))) return ZS_FAIL_MEMORY();
    if (!(*is_fit = link(p))) return ZS_OK;
    p->normals = calloc(count, sizeof *p->normals);
    p->heights = calloc(count, sizeof *p->heights);
    p->region_of = calloc(count, sizeof *p->region_of);
    p->items = calloc(count, sizeof *p->items);
    ranked_facet *ranked = calloc(count, sizeof *ranked);
    uint32_t *scratch = calloc(2 * count, sizeof *scratch);
    const zs_status status = p->normals && p->heights && p->region_of && p->items && ranked && scratch
                                 ? describe(p, ranked, scratch)
                                 : ZS_FAIL_MEMORY();
    free(ranked);
    free(scratch);
    return status;
}

static void release(zs_polyhedron *p) {
    zs_surface_release(&p->surface);
    void *owned[] = {p->is_at_seam, p->across,        p->normals,    p->heights,
                     p->region_of,  p->regions.items, p->tree.items, p->items};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) free(owned[i]);
}

/* ---- The expression's polyhedra. ---- */

static zs_status add_polyhedron(zs_csg *f, uint32_t function, uint64_t *facets) {
    const zs_step *step = &f->steps.items[function];
    zs_polyhedron p = {f->graph->data[step->integer], .function = function};
    const zs_data_structure structure = zs_structure_of(p.data);
    for (int k = 0; k < 3; k++)
        if (!structure.facets || !zs_csg_as_linear(f, step->in[k], &p.axes[k])) return ZS_OK;
    zs_facets given = {0};
    bool is_fit = false;
    zs_status status = structure.facets(p.data, &given);
    if (status == ZS_OK) status = build(&p, &given, &is_fit);
    *facets += given.corners.count / 3;
    free(given.coordinates.items);
    free(given.corners.items);
    if (status == ZS_OK && is_fit) status = ZS_PUSH(f->polyhedra, p);
    if (status != ZS_OK || !is_fit) release(&p);
    return status;
}

zs_status zs_csg_find_polyhedra(zs_csg *f) {
    if (f->dimension != 3 || f->direct || !f->graph->data_count) return ZS_OK;
    uint32_t *number_of = calloc(f->steps.count, sizeof *number_of); /* 1 + its polyhedron, or ZS_NONE */
    zs_status status = number_of ? ZS_OK : ZS_FAIL_MEMORY();
    uint64_t facets = 0;
    for (uint32_t i = 0; i < f->atoms.count && status == ZS_OK && facets < MOST_FACETS; i++) {
        const uint32_t function = f->atoms.items[i].function, before = f->polyhedra.count;
        if (f->steps.items[function].op != ZS_OP_SAMPLE || number_of[function]) continue;
        status = add_polyhedron(f, function, &facets);
        number_of[function] = f->polyhedra.count > before ? f->polyhedra.count : ZS_NONE;
    }
    for (uint32_t i = 0; i < f->atoms.count && status == ZS_OK; i++) {
        const uint32_t number = number_of[f->atoms.items[i].function];
        if (number && number != ZS_NONE) f->atoms.items[i].polyhedron = &f->polyhedra.items[number - 1];
    }
    free(number_of);
    return status;
}

void zs_csg_release_polyhedra(zs_csg *f) {
    for (uint32_t i = 0; i < f->polyhedra.count; i++) release(&f->polyhedra.items[i]);
    free(f->polyhedra.items);
}

static bool comes_near_box(const zs_csg *f, const zs_polyhedron *p, aabb box, double distance) {
    const vec centre = bounds_centre(&box);
    zs_facet_search search;
    zs_facet_search_start(&search, f, p, centre,
                          vec_step(vec_sub(box.hi, centre), distance, (vec){{1, 1, 1}}));
    return zs_facet_search_next(&search);
}

static zs_status stay_apart(const zs_csg *f, const zs_polyhedron *large, const zs_polyhedron *small,
                            double distance, bool *is_apart) {
    *is_apart = true;
    if (!comes_near_box(f, large, small->bounds, distance)) return ZS_OK;
    for (uint32_t t = 0; t < small->surface.triangle_count && *is_apart; t++) {
        ZS_TRY(zs_heartbeat_at(t));
        *is_apart = !comes_near_box(f, large, bounds_of(&small->surface, t), distance);
    }
    return ZS_OK;
}

static int compare_sizes(const void *left, const void *right) {
    const zs_atom *a = *(zs_atom *const *)left, *b = *(zs_atom *const *)right;
    const uint32_t first = a->polyhedron->given, second = b->polyhedron->given;
    return first != second ? (first < second) - (first > second) : (a > b) - (a < b);
}

/* The shift's direction is oblique, so that no vertex, edge or facet stays in a plane of the lattice. It is
 * less than any margin, so a flush face of another atom still ends up on the side that its margin asks for.
 */
static zs_status choose_exact(zs_csg *f, const zs_local *whole, double margin, double tolerance) {
    zs_atom *atoms[MOST_EXACT];
    uint32_t count = 0;
    for (uint32_t i = 0; whole && i < whole->atom_count && count < MOST_EXACT; i++) {
        const zs_step *step = &whole->steps[whole->first_atom + i];
        zs_atom *atom = &f->atoms.items[step->integer];
        if (atom->polyhedron && step->senses != 3 && atom->level == 0 && atom->spread < atom->margin / 1024)
            atoms[count++] = atom;
    }
    qsort((void *)atoms, count, sizeof(zs_atom *), compare_sizes);
    f->shift = vec_scale(0.45 * margin, vec_unit((vec){{0.7548776662466927, 1, 0.5698402909980532}}));
    for (uint32_t i = 0; i < count; i++) {
        const zs_polyhedron *p = atoms[i]->polyhedron;
        bool is_apart = true;
        ZS_TRY(zs_heartbeat());
        for (uint32_t j = 0; j < i && is_apart; j++)
            if (atoms[j]->is_exact) ZS_TRY(stay_apart(f, atoms[j]->polyhedron, p, 3 * tolerance, &is_apart));
        if (!(atoms[i]->is_exact = is_apart)) continue;
        atoms[i]->slack = fmax(atoms[i]->slack, (margin + p->seam) * p->steepness);
        f->exact_count++;
    }
    return ZS_OK;
}

zs_status zs_csg_choose_exact(zs_csg *f, double margin, double tolerance) {
    if (!f->polyhedra.count || margin < 64 * MOST_BLUR) return ZS_OK;
    zs_workspace w;
    const zs_local *whole = NULL;
    zs_status status = zs_workspace_init(&w, f);
    if (status == ZS_OK) status = zs_local_of_csg(&whole, f, &w);
    if (status == ZS_OK) status = choose_exact(f, whole, margin, tolerance);
    zs_workspace_release(&w);
    return status;
}

/* ---- Searches. ---- */

uint32_t zs_polyhedron_list_nearest(const zs_polyhedron *p, vec centre, vec half, uint32_t *facets,
                                    uint32_t room) {
    double middle[3], sides[3] = {0};
    for (int i = 0; i < 3; i++) {
        middle[i] = vec_dot(p->axes[i].normal, centre) + p->axes[i].offset;
        for (int k = 0; k < 3 && half.at[k] > 0; k++)
            sides[i] += fabs(p->axes[i].normal.at[k]) * (half.at[k] + p->blur);
    }
    const uint32_t count = p->data->view.kind->structure->list_nearest(p->data, middle, sides, facets, room);
    for (uint32_t i = 0; i < count; i++)
        if (facets[i] >= p->given) facets[i] = p->given - 1;
    return count;
}

void zs_facet_search_start(zs_facet_search *s, const zs_csg *f, const zs_polyhedron *p, vec centre,
                           vec half) {
    zs_bvh_item box = {0};
    s->polyhedron = p;
    s->centre = centre;
    for (int k = 0; k < 3; k++) {
        s->half.at[k] = half.at[k] + 2 * vec_length(f->shift) + 2 * p->blur + p->seam;
        box.lo[k] = (float)(centre.at[k] - s->half.at[k]);
        box.hi[k] = (float)(centre.at[k] + s->half.at[k]);
    }
    zs_bvh_search_start(&s->items, &s->polyhedron->tree, s->polyhedron->items, &box);
}

/* Keeps the part of the polygon where sign p[axis] <= end. Only rounding could leave too little room, and a
 * polygon that is not cut is safe. */
static void trim(zs_facet_search *s, int axis, double sign, double end) {
    enum { ROOM = sizeof s->corners / sizeof *s->corners };
    vec whole[ROOM];
    const int count = s->count;
    if (count + count / 2 > ROOM) return;
    memcpy(whole, s->corners, (size_t)count * sizeof *whole);
    s->count = 0;
    for (int i = 0, j = count - 1; i < count; j = i++) {
        const double from = end - sign * whole[j].at[axis], to = end - sign * whole[i].at[axis];
        if ((from < 0) != (to < 0))
            s->corners[s->count++] = vec_step(whole[j], from / (from - to), vec_sub(whole[i], whole[j]));
        if (to >= 0) s->corners[s->count++] = whole[i];
    }
}

bool zs_facet_search_next(zs_facet_search *s) {
    for (const zs_bvh_item *item; (item = zs_bvh_search_next(&s->items));) {
        s->facet = item->name;
        for (s->count = 0; s->count < 3; s->count++)
            s->corners[s->count] = zs_polyhedron_corner(s->polyhedron, 3 * s->facet + (uint32_t)s->count);
        for (int k = 0; k < 3; k++) {
            const double lo = s->centre.at[k] - s->half.at[k], hi = s->centre.at[k] + s->half.at[k];
            if ((double)item->lo[k] < lo) trim(s, k, -1, -lo);
            if ((double)item->hi[k] > hi) trim(s, k, 1, hi);
        }
        if (s->count) return true;
    }
    return false;
}
