/* Clips the tetrahedra of a branch against the expression.
 *
 * An atom has two half-spaces, in which it is true and false by its margin. Between them a point is inside
 * only if it is so for both values of the atom. So the solid can only grow with each half-space, its boundary
 * is a manifold, and faces that touch leave no crack. In each tetrahedron, the polygon of each half-space's
 * plane is cut by the other planes, and a piece is kept if the solid lies on just one side of it.
 *
 * A vertex is named by its simplex and its planes, never by its position, so neighbours agree on it. */
#include "meshing/adaptive/leaves/clipper.h"

enum {
    MOST_FAILED_SEARCHES = 16, /* in one branch, since each is slow */
    MOST_UNDETERMINED = 12     /* atoms that are between their half-spaces at one point */
};

typedef zs_clip_plane plane;
typedef zs_clip_corner corner;
typedef zs_clip_polygon polygon;
typedef zs_clipper clipper;

/* ---- The expression on a piece. ---- */

static zs_status is_inside(const clipper *c, bool *inside) {
    const zs_local *local = c->leaf->local;
    uint32_t *truth = c->space->targets, open[MOST_UNDETERMINED], count = 0;
    for (uint32_t i = 0; i < local->atom_count; i++) {
        const unsigned senses = local->steps[local->first_atom + i].senses;
        truth[local->first_atom + i] = senses & 1 ? c->within[i][0] : !c->within[i][1];
        if (senses != 3 || c->within[i][0] || c->within[i][1]) continue;
        if (count == MOST_UNDETERMINED)
            return ZS_FAIL(ZS_LIMIT, "parts touch along more than %d surfaces at one point",
                           MOST_UNDETERMINED);
        open[count++] = local->first_atom + i;
    }
    *inside = true;
    for (uint32_t choice = 0; *inside && !(choice >> count); choice++) {
        for (uint32_t i = 0; i < count; i++) truth[open[i]] = choice >> i & 1;
        *inside = zs_local_holds(local, truth) & 1;
    }
    return ZS_OK;
}

zs_status zs_clip_bounds_solid(clipper *c, const plane *own, bool *bounds) {
    bool behind = true, before = false;
    c->within[own->atom][own->side] = true;
    ZS_TRY(is_inside(c, &behind));
    c->within[own->atom][own->side] = false;
    if (behind) ZS_TRY(is_inside(c, &before));
    *bounds = behind && !before;
    return ZS_OK;
}

/* ---- Writing a piece. ---- */

static uint32_t half_space_of(const clipper *c, const plane *p) {
    const zs_local *local = c->leaf->local;
    return 2 * (uint32_t)local->steps[local->first_atom + p->atom].integer + p->side;
}

vec zs_clip_position(const clipper *c, const corner *k) {
    vec p = c->positions[0];
    for (int i = 1; i < 4; i++) p = vec_step(p, k->weights[i], vec_sub(c->positions[i], c->positions[0]));
    return p;
}

/* The sum of a simplex's sites is a multiple of its centroid, which no other simplex holds. A coordinate of
 * it takes 24 bits, and a half-space 18. Cuts and parts of facets add digests of their own. */
zs_status zs_clip_add_vertex(clipper *c, const corner *k, zs_front_vertex *vertex) {
    uint32_t sum[3] = {0}, planes[3] = {0}, count = 0;
    uint64_t digest = k->facet_corners ? zs_clip_facet_name(c, k) : 0;
    for (int i = 0; i < 4; i++) {
        if (!(k->simplex >> i & 1)) continue;
        for (int axis = 0; axis < 3; axis++) sum[axis] += (uint32_t)c->nodes[i].site.at[axis];
        if (c->nodes[i].cut) digest += zs_key_hash((zs_key){2, c->nodes[i].cut});
        count++;
    }
    for (uint32_t i = 0; i < k->plane_count; i++) planes[i] = 1 + half_space_of(c, &c->planes[k->planes[i]]);
    const zs_key name = {((uint64_t)sum[0] << 40 | (uint64_t)sum[1] << 16 | sum[2] >> 8) ^ digest,
                         (uint64_t)sum[2] << 56 | (uint64_t)planes[0] << 36 | (uint64_t)planes[1] << 18 |
                             planes[2]};
    *vertex = (zs_front_vertex){c->patch->vertices.count, zs_clip_position(c, k)};
    ZS_TRY(zs_hash_intern(&c->vertices, name, &vertex->name));
    if (vertex->name == c->patch->vertices.count) {
        const uint32_t period = count * (ZS_ROOT_SIDE >> ZS_BRANCH_LEVEL);
        const bool is_shared = sum[0] % period == 0 || sum[1] % period == 0 || sum[2] % period == 0;
        ZS_TRY(ZS_PUSH(c->patch->vertices, ((zs_raw_vertex){name, vertex->point, is_shared, false})));
    }
    c->patch->vertices.items[vertex->name].is_crowded |= c->plane_count + (c->facets.count > 0) > 1;
    return ZS_OK;
}

vec zs_clip_gradient(const clipper *c, const plane *p) {
    vec edges[3], gradient = {{0}};
    for (int i = 0; i < 3; i++) edges[i] = vec_sub(c->positions[i + 1], c->positions[0]);
    const double volume = vec_dot(edges[0], vec_cross(edges[1], edges[2]));
    for (int i = 0; i < 3; i++)
        gradient = vec_step(gradient, (p->at[i + 1] - p->at[0]) / volume,
                            vec_cross(edges[(i + 1) % 3], edges[(i + 2) % 3]));
    return gradient;
}

/* Gives a face the plane of a region, moved to the atom's level, if that is to be kept flat. */
static bool take_region(const clipper *c, const plane *p, uint32_t facet, zs_face *face) {
    const zs_atom *atom = zs_local_atom(c->tree->csg, c->leaf->local, p->atom);
    const uint32_t number = atom->polyhedron->region_of[facet];
    const zs_flat_region *region = &atom->polyhedron->regions.items[number];
    const double sign = p->side ? -1 : 1;
    if (!zs_region_is_flat(region, c->tree->aim)) return false;
    *face = (zs_face){{face->name.high, (uint64_t)1 << 32 | number},
                      true,
                      vec_scale(sign, region->normal),
                      sign * (region->offset + atom->level / atom->polyhedron->steepness)};
    return true;
}

/* How far the function is from that plane's, at the tetrahedron's corners. */
static double misfit(const clipper *c, const plane *p, const zs_tangent *candidate) {
    const zs_atom *atom = zs_local_atom(c->tree->csg, c->leaf->local, p->atom);
    double most = 0;
    for (int k = 0; k < 4; k++)
        most = fmax(most, fabs((c->nodes[k].values[p->atom] + atom->level) / atom->polyhedron->steepness -
                               zs_tangent_at(candidate, c->positions[k])));
    return most;
}

/* The distance to a polyhedron is flat where it is that to the nearest region's plane. */
static void name_offset(const clipper *c, const plane *p, const zs_polyhedron *solid, zs_face *face) {
    const vec *at = c->positions,
              centre = vec_scale(0.25, vec_add(vec_add(at[0], at[1]), vec_add(at[2], at[3])));
    const zs_planes *planes = c->leaf->planes;
    const bool may_be_flat = face->is_flat || !c->leaf->gauge;
    uint32_t facet = 0;
    face->is_flat = false;
    if (may_be_flat && zs_polyhedron_list_nearest(solid, centre, (vec){{0}}, &facet, 1)) {
        const zs_flat_region *region = &solid->regions.items[solid->region_of[facet]];
        if (misfit(c, p, &(zs_tangent){region->normal, region->offset, 0}) < 4 * c->tree->margin &&
            take_region(c, p, facet, face))
            return;
    }
    double least = INFINITY;
    for (int i = 0; planes && planes->polyhedron == solid && i < planes->count; i++) {
        if (misfit(c, p, &planes->items[i]) < least) face->name.low = 1 + (uint64_t)i;
        least = fmin(least, misfit(c, p, &planes->items[i]));
    }
}

static zs_status add_face(clipper *c, const plane *p, vec gradient, uint32_t *index) {
    const zs_csg *f = c->tree->csg;
    const zs_atom *atom = zs_local_atom(f, c->leaf->local, p->atom);
    const zs_step *function = &f->steps.items[atom->function];
    const double sign = p->side ? -1 : 1;
    zs_face face = {.name = {half_space_of(c, p)}, .is_flat = p->atom < 32 && c->leaf->flat >> p->atom & 1};
    if (p == &c->exact) {
        face.is_flat = false;
        face.name.low =
            1 + (uint64_t)atom->polyhedron->regions.items[atom->polyhedron->region_of[c->facet]].sheet;
        (void)take_region(c, p, c->facet, &face);
    } else if (atom->polyhedron && atom->polyhedron->is_similar) {
        name_offset(c, p, atom->polyhedron, &face);
    } else if (function->op == ZS_STEP_LINEAR) {
        face.is_flat = true;
        face.normal = vec_scale(sign, f->linears.items[function->integer].normal);
        face.offset = sign * atom->level;
    } else if (face.is_flat) {
        face.normal = vec_unit(gradient);
        face.offset =
            vec_dot(face.normal, c->positions[0]) - sign * c->nodes[0].values[p->atom] / vec_length(gradient);
        face.name.low = (uint64_t)llrint(face.offset * 0x1p22);
        for (int k = 0; k < 3; k++)
            face.name.low =
                zs_key_hash((zs_key){face.name.low + 1, (uint64_t)llrint(face.normal.at[k] * 0x1p22)});
    } else {
        face.name.low = zs_sides_of_kink(c->leaf, c->nodes, 4);
    }
    *index = c->patch->faces.count;
    ZS_TRY(zs_hash_intern(&c->faces, face.name, index));
    return *index == c->patch->faces.count ? ZS_PUSH(c->patch->faces, face) : ZS_OK;
}

/* How far the true surface lies outside a piece, by one step of Newton's method from a point of it. */
static double depth_at(clipper *c, const plane *p, vec point, vec gradient) {
    double values[ZS_MOST_LEAF_ATOMS + 1];
    zs_walker_evaluate(c->walker, point, values);
    const double depth = (p->side ? 1 : -1) * values[p->atom] / vec_length(gradient);
    return fabs(depth) <= c->tree->tolerance ? depth : 0;
}

static zs_status add_segment(clipper *c, const plane *p, const polygon *piece) {
    for (int i = 0, j = piece->count - 1; i < piece->count; j = i++) {
        if ((piece->corners[j].simplex | piece->corners[i].simplex) & ~zs_corners_on_bottom(c->nodes))
            continue;
        zs_front_vertex ends[2];
        ZS_TRY(zs_clip_add_vertex(c, &piece->corners[j], &ends[0]));
        ZS_TRY(zs_clip_add_vertex(c, &piece->corners[i], &ends[1]));
        const vec from = ends[0].point, to = ends[1].point, gradient = zs_clip_gradient(c, p);
        zs_raw_triangle segment = {{ends[0].name, ends[1].name, ends[1].name}, .leaf = c->leaf};
        ZS_TRY(add_face(c, p, gradient, &segment.face));
        for (int k = -1; k < 2 && !c->patch->faces.items[segment.face].is_flat; k += 2) { /* Gauss's rule */
            const vec point = vec_step(from, 0.5 + 0.2886751345948129 * k, vec_sub(to, from));
            segment.deficit += (float)(depth_at(c, p, point, gradient) * vec_length(vec_sub(to, from)) / 2);
        }
        ZS_TRY(ZS_PUSH(c->patch->triangles, segment));
    }
    return ZS_OK;
}

zs_status zs_clip_add_fan(clipper *c, const plane *p, const zs_front_vertex *v, int count) {
    const bool is_exact = p == &c->exact;
    const vec gradient = is_exact ? (vec){{0}} : zs_clip_gradient(c, p);
    vec centre = {{0}};
    uint32_t face;
    for (int i = 0; i < count; i++) centre = vec_step(centre, 1.0 / count, v[i].point);
    ZS_TRY(add_face(c, p, gradient, &face));
    /* The error is a little larger at the centre than its mean is. */
    const double depth = is_exact || c->leaf->gauge || c->patch->faces.items[face].is_flat
                             ? 0
                             : 0.9 * depth_at(c, p, centre, gradient);
    for (int i = 2; i < count; i++) {
        const double area = vec_length(triangle_normal(v[0].point, v[i - 1].point, v[i].point)) / 2;
        const zs_raw_triangle triangle = {
            {v[0].name, v[i - 1].name, v[i].name}, face, (float)(depth * area), c->leaf};
        ZS_TRY(ZS_PUSH(c->patch->triangles, triangle));
    }
    return ZS_OK;
}

zs_status zs_clip_add_piece(clipper *c, const plane *p, const polygon *piece) {
    if (c->tree->csg->dimension == 2) return add_segment(c, p, piece);
    zs_front_vertex vertices[ZS_MOST_CLIP_CORNERS];
    for (int i = 0; i < piece->count; i++) ZS_TRY(zs_clip_add_vertex(c, &piece->corners[i], &vertices[i]));
    return zs_clip_add_fan(c, p, vertices, piece->count);
}

/* ---- Cutting. ---- */

static double height_of(const plane *p, const corner *k) {
    return p->at[0] * k->weights[0] + p->at[1] * k->weights[1] + p->at[2] * k->weights[2] +
           p->at[3] * k->weights[3];
}

corner zs_clip_between(const corner *a, const corner *b, double share) {
    corner k = {
        .simplex = a->simplex | b->simplex, .facet_corners = a->facet_corners | b->facet_corners, a->facet};
    for (int i = 0; i < 4; i++) k.weights[i] = a->weights[i] + share * (b->weights[i] - a->weights[i]);
    for (int i = 0; i < a->plane_count; i++)
        for (int j = 0; j < b->plane_count; j++)
            if (a->planes[i] == b->planes[j] && k.plane_count < 2) k.planes[k.plane_count++] = a->planes[i];
    return k;
}

/* The point between two corners where a plane has the height 0. */
static corner between(const clipper *c, const corner *a, const corner *b, double t, int cutter) {
    corner k = zs_clip_between(a, b, t);
    int count = k.plane_count++;
    const uint32_t half_space = half_space_of(c, &c->planes[cutter]);
    for (; count && half_space_of(c, &c->planes[k.planes[count - 1]]) > half_space; count--)
        k.planes[count] = k.planes[count - 1];
    k.planes[count] = (uint8_t)cutter;
    return k;
}

zs_status zs_clip_cut(clipper *c, const plane *own, const polygon *piece, int next) {
    double heights[ZS_MOST_CLIP_CORNERS];
    for (; next < c->plane_count; next++) {
        const plane *p = &c->planes[next];
        if (p == own) continue;
        int below = 0;
        for (int i = 0; i < piece->count; i++) {
            heights[i] = height_of(p, &piece->corners[i]);
            below += heights[i] < 0;
        }
        c->within[p->atom][p->side] = below;
        if (below && below < piece->count) break;
    }
    if (next >= c->plane_count) {
        bool bounds = false;
        if (c->exact.atom != ZS_NONE) return zs_clip_beside_facets(c, own, piece);
        ZS_TRY(zs_clip_bounds_solid(c, own, &bounds));
        return bounds ? zs_clip_add_piece(c, own, piece) : ZS_OK;
    }
    for (int side = 0; side < 2; side++) {
        polygon part;
        part.count = 0;
        for (int i = 0, j = piece->count - 1; i < piece->count; j = i++) {
            if (part.count > ZS_MOST_CLIP_CORNERS - 2)
                return ZS_FAIL(ZS_LIMIT, "too many surfaces meet at one point");
            if ((heights[i] < 0) != (heights[j] < 0))
                part.corners[part.count++] = between(c, &piece->corners[j], &piece->corners[i],
                                                     heights[j] / (heights[j] - heights[i]), next);
            if ((heights[i] < 0) == side) part.corners[part.count++] = piece->corners[i];
        }
        c->within[c->planes[next].atom][c->planes[next].side] = side;
        ZS_TRY(zs_clip_cut(c, own, &part, next + 1));
    }
    return ZS_OK;
}

/* The polygon in which a plane meets the tetrahedron, counter-clockwise from outside its half-space. */
static void section(const clipper *c, int own, bool is_mirrored, polygon *piece) {
    const double *at = c->planes[own].at;
    int order[4], inside = 0, outside = 4;
    for (int i = 0; i < 4; i++) order[at[i] < 0 ? inside++ : --outside] = i;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < i; j++) is_mirrored ^= order[j] > order[i];
    static const int edges[3][4][2] = {
        {{0, 1}, {0, 2}, {0, 3}}, {{0, 2}, {0, 3}, {1, 3}, {1, 2}}, {{0, 3}, {1, 3}, {2, 3}}};
    piece->count = inside == 2 ? 4 : 3;
    for (int i = 0; i < piece->count; i++) {
        const int a = order[edges[inside - 1][i][0]], b = order[edges[inside - 1][i][1]];
        corner *k = &piece->corners[is_mirrored ? piece->count - 1 - i : i];
        *k = (corner){.simplex = (uint8_t)(1 << a | 1 << b), .plane_count = 1, .planes = {(uint8_t)own}};
        k->weights[a] = at[b] / (at[b] - at[a]);
        k->weights[b] = at[a] / (at[a] - at[b]);
    }
}

static zs_status clip_tetrahedron(void *context, const zs_site_values nodes[4]) {
    clipper *c = context;
    const zs_local *local = c->leaf->local;
    c->plane_count = 0;
    for (uint32_t i = 0; i < local->atom_count; i++)
        for (uint32_t side = 0; side < 2; side++) {
            if (!(local->steps[local->first_atom + i].senses >> side & 1) || i == c->exact.atom) continue;
            const zs_atom *atom = zs_local_atom(c->tree->csg, local, i);
            const double sign = side ? -1 : 1, shift = (atom->bias - sign) * atom->margin;
            plane *p = &c->planes[c->plane_count];
            p->atom = i;
            p->side = side;
            int below = 0;
            for (int k = 0; k < 4; k++) {
                p->at[k] = sign * (nodes[k].values[i] - shift);
                below += p->at[k] < 0;
            }
            c->within[i][side] = below;
            c->plane_count += below && below < 4;
        }
    if (!c->plane_count && !c->facets.count) return ZS_OK;
    c->nodes = nodes;
    const vec *p = c->positions;
    for (int k = 0; k < 4; k++) c->positions[k] = zs_node_position(c->tree, &nodes[k]);
    if (c->exact.atom != ZS_NONE) ZS_TRY(zs_clip_facets(c));
    const bool is_mirrored = vec_dot(triangle_normal(p[0], p[1], p[2]), vec_sub(p[3], p[0])) < 0;
    for (int own = 0; own < c->plane_count; own++) {
        polygon piece;
        section(c, own, is_mirrored, &piece);
        ZS_TRY(zs_clip_cut(c, &c->planes[own], &piece, 0));
    }
    return ZS_OK;
}

static zs_status clip_leaf(clipper *c) {
    const uint32_t before = c->patch->triangles.count;
    ZS_TRY(zs_clip_list_facets(c));
    ZS_TRY(zs_walker_visit_leaf(c->walker, c->leaf));
    if (c->patch->triangles.count == before && c->leaf->is_safe_if_empty) return ZS_OK;
    zs_leaf *leaf = c->leaf;
    if ((c->walker->is_doubtful || leaf->is_all_inside) && !leaf->is_small) {
        leaf->error = INFINITY;
        leaf->gauge = NULL;
    }
    if (isinf(leaf->error) && leaf->is_small && c->patch->unproven.count < MOST_FAILED_SEARCHES)
        ZS_TRY(zs_leaf_witness_around(leaf, c->tree, c->space));
    return isinf(leaf->error) ? ZS_PUSH(c->patch->unproven, *leaf) : ZS_OK;
}

zs_status zs_branch_clip(zs_patch *patch, const zs_octree *tree, const zs_branch *branch, int worker) {
    if (!branch->leaves.count) return ZS_OK;
    struct {
        clipper clipper;
        zs_walker walker;
    } *room = malloc(sizeof *room);
    if (!room) return ZS_FAIL_MEMORY();
    clipper *c = &room->clipper;
    *c = (clipper){patch, tree, .space = &tree->spaces[worker], .walker = &room->walker};
    zs_walker_init(c->walker, tree, branch, worker, clip_tetrahedron, c);
    zs_status status = ZS_OK;
    for (uint32_t i = 0; i < branch->leaves.count && status == ZS_OK; i++) {
        c->leaf = &branch->leaves.items[i];
        status = clip_leaf(c);
    }
    zs_hash_release(&c->vertices);
    zs_hash_release(&c->faces);
    free(c->facets.items);
    free(c->seams.items);
    free(c->stops.items);
    free(c->front.items);
    free(room);
    return status;
}

void zs_patch_release(zs_patch *patch) {
    free(patch->vertices.items);
    free(patch->triangles.items);
    free(patch->faces.items);
    free(patch->unproven.items);
    *patch = (zs_patch){0};
}
