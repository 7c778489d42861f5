/* Clips the tetrahedra of a branch against the expression.
 *
 * An atom has two half-spaces, in which it is true and false by its margin. Between them a point is inside
 * only if it is so for both values of the atom. So the solid can only grow with each half-space, its boundary
 * is a manifold, and faces that touch leave no crack. In each tetrahedron, the polygon of each half-space's
 * plane is cut by the other planes, and a piece is kept if the solid lies on just one side of it.
 *
 * A vertex is named by its simplex and its planes, never by its position, so neighbours agree on it. */
#include "meshing/adaptive/leaves/clip.h"

#include "meshing/adaptive/leaves/tetrahedra.h"

enum {
    MOST_PLANES = 2 * ZS_MOST_LEAF_ATOMS,
    MOST_CORNERS = 64,         /* of a polygon */
    MOST_FAILED_SEARCHES = 16, /* in one branch, since each is slow */
    MOST_UNDETERMINED = 12     /* atoms that are between their half-spaces at one point */
};

typedef struct plane {
    uint32_t atom, side; /* the atom's index in the leaf, and 1 for the half-space in which it is false */
    double at[4];        /* a function that is negative in the half-space, at the tetrahedron's corners */
} plane;

typedef struct corner {
    double weights[4];
    uint8_t simplex;   /* a bit for each corner of the tetrahedron that has a weight */
    uint8_t planes[3]; /* One fewer than the simplex has corners, in rising order. */
} corner;

typedef struct polygon {
    int count;
    corner corners[MOST_CORNERS];
} polygon;

typedef struct clipper {
    zs_patch *patch;
    const zs_octree *tree;
    zs_leaf *leaf;
    zs_workspace *space;
    zs_hash_map vertices, faces;
    zs_walker *walker;
    /* The rest is for the tetrahedron in hand. */
    const zs_site_values *nodes;
    vec positions[4];
    plane planes[MOST_PLANES];
    int plane_count;
    bool within[ZS_MOST_LEAF_ATOMS][2]; /* whether the piece in hand is in each half-space */
} clipper;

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

/* ---- Writing a piece. ---- */

static uint32_t half_space_of(const clipper *c, const plane *p) {
    const zs_local *local = c->leaf->local;
    return 2 * (uint32_t)local->steps[local->first_atom + p->atom].integer + p->side;
}

static vec position_of(const clipper *c, const corner *k) {
    vec p = c->positions[0];
    for (int i = 1; i < 4; i++) p = vec_step(p, k->weights[i], vec_sub(c->positions[i], c->positions[0]));
    return p;
}

/* The sum of a simplex's sites is a multiple of its centroid, which no other simplex holds. A coordinate of
 * it takes 24 bits, and a half-space 18. */
static zs_status add_vertex(clipper *c, const corner *k, vec position, uint32_t *index) {
    uint32_t sum[3] = {0}, planes[3] = {0}, count = 0;
    for (int i = 0; i < 4; i++) {
        if (!(k->simplex >> i & 1)) continue;
        for (int axis = 0; axis < 3; axis++) sum[axis] += (uint32_t)c->nodes[i].site.at[axis];
        count++;
    }
    for (uint32_t i = 0; i + 1 < count; i++) planes[i] = 1 + half_space_of(c, &c->planes[k->planes[i]]);
    const zs_key name = {(uint64_t)sum[0] << 40 | (uint64_t)sum[1] << 16 | sum[2] >> 8,
                         (uint64_t)sum[2] << 56 | (uint64_t)planes[0] << 36 | (uint64_t)planes[1] << 18 |
                             planes[2]};
    *index = c->patch->vertices.count;
    ZS_TRY(zs_hash_intern(&c->vertices, name, index));
    if (*index == c->patch->vertices.count) {
        const uint32_t period = count * (ZS_ROOT_SIDE >> ZS_BRANCH_LEVEL);
        const bool is_shared = sum[0] % period == 0 || sum[1] % period == 0 || sum[2] % period == 0;
        ZS_TRY(ZS_PUSH(c->patch->vertices, ((zs_raw_vertex){name, position, is_shared, false})));
    }
    c->patch->vertices.items[*index].is_crowded |= c->plane_count > 1;
    return ZS_OK;
}

static vec gradient_of(const clipper *c, const plane *p) {
    vec edges[3], gradient = {{0}};
    for (int i = 0; i < 3; i++) edges[i] = vec_sub(c->positions[i + 1], c->positions[0]);
    const double volume = vec_dot(edges[0], vec_cross(edges[1], edges[2]));
    for (int i = 0; i < 3; i++)
        gradient = vec_step(gradient, (p->at[i + 1] - p->at[0]) / volume,
                            vec_cross(edges[(i + 1) % 3], edges[(i + 2) % 3]));
    return gradient;
}

static zs_status add_face(clipper *c, const plane *p, vec gradient, uint32_t *index) {
    const zs_csg *f = c->tree->csg;
    const zs_atom *atom = zs_local_atom(f, c->leaf->local, p->atom);
    const zs_step *function = &f->steps.items[atom->function];
    const double sign = p->side ? -1 : 1;
    zs_face face = {.name = {half_space_of(c, p)}, .is_flat = p->atom < 32 && c->leaf->flat >> p->atom & 1};
    if (function->op == ZS_STEP_LINEAR) {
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
        const vec from = position_of(c, &piece->corners[j]), to = position_of(c, &piece->corners[i]);
        const vec gradient = gradient_of(c, p);
        zs_raw_triangle segment = {.leaf = c->leaf};
        ZS_TRY(add_vertex(c, &piece->corners[j], from, &segment.vertices[0]));
        ZS_TRY(add_vertex(c, &piece->corners[i], to, &segment.vertices[1]));
        ZS_TRY(add_face(c, p, gradient, &segment.face));
        segment.vertices[2] = segment.vertices[1];
        for (int k = -1; k < 2 && !c->patch->faces.items[segment.face].is_flat; k += 2) { /* Gauss's rule */
            const vec point = vec_step(from, 0.5 + 0.2886751345948129 * k, vec_sub(to, from));
            segment.deficit += (float)(depth_at(c, p, point, gradient) * vec_length(vec_sub(to, from)) / 2);
        }
        ZS_TRY(ZS_PUSH(c->patch->triangles, segment));
    }
    return ZS_OK;
}

static zs_status add_piece(clipper *c, const plane *p, const polygon *piece) {
    if (c->tree->csg->dimension == 2) return add_segment(c, p, piece);
    uint32_t vertices[MOST_CORNERS], face;
    vec points[MOST_CORNERS], centre = {{0}};
    for (int i = 0; i < piece->count; i++) {
        points[i] = position_of(c, &piece->corners[i]);
        centre = vec_step(centre, 1.0 / piece->count, points[i]);
        ZS_TRY(add_vertex(c, &piece->corners[i], points[i], &vertices[i]));
    }
    const vec gradient = gradient_of(c, p);
    ZS_TRY(add_face(c, p, gradient, &face));
    /* The error is a little larger at the centre than its mean is. */
    const double depth =
        c->leaf->gauge || c->patch->faces.items[face].is_flat ? 0 : 0.9 * depth_at(c, p, centre, gradient);
    for (int i = 2; i < piece->count; i++) {
        const double area = vec_length(triangle_normal(points[0], points[i - 1], points[i])) / 2;
        const zs_raw_triangle triangle = {
            {vertices[0], vertices[i - 1], vertices[i]}, face, (float)(depth * area), c->leaf};
        ZS_TRY(ZS_PUSH(c->patch->triangles, triangle));
    }
    return ZS_OK;
}

/* ---- Cutting. ---- */

static double height_of(const plane *p, const corner *k) {
    return p->at[0] * k->weights[0] + p->at[1] * k->weights[1] + p->at[2] * k->weights[2] +
           p->at[3] * k->weights[3];
}

/* The point between two corners where a plane has the height 0. It lies on the planes that both lie on. */
static corner between(const clipper *c, const corner *a, const corner *b, double t, int cutter) {
    corner k = {.simplex = a->simplex | b->simplex};
    for (int i = 0; i < 4; i++) k.weights[i] = a->weights[i] + t * (b->weights[i] - a->weights[i]);
    int count = 0;
    for (int i = 1; i < __builtin_popcount(a->simplex); i++)
        for (int j = 1; j < __builtin_popcount(b->simplex); j++)
            if (a->planes[i - 1] == b->planes[j - 1] && count < 2) k.planes[count++] = a->planes[i - 1];
    const uint32_t half_space = half_space_of(c, &c->planes[cutter]);
    for (; count && half_space_of(c, &c->planes[k.planes[count - 1]]) > half_space; count--)
        k.planes[count] = k.planes[count - 1];
    k.planes[count] = (uint8_t)cutter;
    return k;
}

/* Cuts a piece of plane `own` by the planes from `next` on. */
static zs_status cut(clipper *c, int own, const polygon *piece, int next) {
    double heights[MOST_CORNERS];
    for (; next < c->plane_count; next++) {
        const plane *p = &c->planes[next];
        if (next == own) continue;
        int below = 0;
        for (int i = 0; i < piece->count; i++) {
            heights[i] = height_of(p, &piece->corners[i]);
            below += heights[i] < 0;
        }
        c->within[p->atom][p->side] = below;
        if (below && below < piece->count) break;
    }
    if (next >= c->plane_count) {
        const plane *p = &c->planes[own];
        bool behind = true, before = false;
        c->within[p->atom][p->side] = true;
        ZS_TRY(is_inside(c, &behind));
        c->within[p->atom][p->side] = false;
        if (behind) ZS_TRY(is_inside(c, &before));
        return behind && !before ? add_piece(c, p, piece) : ZS_OK;
    }
    for (int side = 0; side < 2; side++) {
        polygon part;
        part.count = 0;
        for (int i = 0, j = piece->count - 1; i < piece->count; j = i++) {
            if (part.count > MOST_CORNERS - 2)
                return ZS_FAIL(ZS_LIMIT, "too many surfaces meet at one point");
            if ((heights[i] < 0) != (heights[j] < 0))
                part.corners[part.count++] = between(c, &piece->corners[j], &piece->corners[i],
                                                     heights[j] / (heights[j] - heights[i]), next);
            if ((heights[i] < 0) == side) part.corners[part.count++] = piece->corners[i];
        }
        c->within[c->planes[next].atom][c->planes[next].side] = side;
        ZS_TRY(cut(c, own, &part, next + 1));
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
        *k = (corner){.simplex = (uint8_t)(1 << a | 1 << b), .planes = {(uint8_t)own}};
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
            if (!(local->steps[local->first_atom + i].senses >> side & 1)) continue;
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
    if (!c->plane_count) return ZS_OK;
    c->nodes = nodes;
    const vec *p = c->positions;
    for (int k = 0; k < 4; k++) c->positions[k] = zs_lattice_position(&c->tree->box, nodes[k].site);
    const bool is_mirrored = vec_dot(triangle_normal(p[0], p[1], p[2]), vec_sub(p[3], p[0])) < 0;
    for (int own = 0; own < c->plane_count; own++) {
        polygon piece;
        section(c, own, is_mirrored, &piece);
        ZS_TRY(cut(c, own, &piece, 0));
    }
    return ZS_OK;
}

static zs_status clip_leaf(clipper *c) {
    const uint32_t before = c->patch->triangles.count;
    ZS_TRY(zs_walker_visit_leaf(c->walker, c->leaf));
    if (c->patch->triangles.count == before && c->leaf->is_safe_if_empty) return ZS_OK;
    zs_leaf *leaf = c->leaf;
    if (c->walker->is_doubtful && !leaf->is_small) {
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
