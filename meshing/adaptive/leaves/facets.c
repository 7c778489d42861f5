/* Clips with the exact atom, whose surface in a tetrahedron is not a plane but the facets of a polyhedron.
 *
 * The facets are cut by the tetrahedron and by the other atoms' planes, like any polygon. Where their pieces
 * end on a plane, they leave seams, which divide that plane's polygon into what is inside the polyhedron and
 * what is outside. The shift puts all of these in general position. */
#include <string.h>

#include "base/heartbeat.h"
#include "meshing/adaptive/csg/polyhedra.h"
#include "meshing/adaptive/leaves/clipper.h"

zs_status zs_clip_list_facets(zs_clipper *c) {
    const zs_leaf *leaf = c->leaf;
    const uint32_t atom = zs_local_exact_atom(c->tree->csg, leaf->local);
    c->facets.count = 0;
    c->exact.atom = atom;
    if (atom == ZS_NONE) return ZS_OK;
    c->exact.side = leaf->local->steps[leaf->local->first_atom + atom].senses == 2;
    c->polyhedron = zs_local_atom(c->tree->csg, leaf->local, atom)->polyhedron;
    const vec half = vec_scale(0.5 * leaf->side, c->tree->box.spacing);
    zs_facet_search search;
    zs_facet_search_start(&search, c->tree->csg, c->polyhedron,
                          vec_add(zs_lattice_position(&c->tree->box, leaf->corner), half), half);
    while (zs_facet_search_next(&search)) ZS_TRY(ZS_PUSH(c->facets, search.facet));
    return ZS_OK;
}

uint64_t zs_clip_facet_name(const zs_clipper *c, const zs_clip_corner *k) {
    const uint32_t *vertices = zs_surface_triangle(&c->polyhedron->surface, k->facet);
    uint64_t name = 0;
    for (int i = 0; i < 3; i++)
        if (k->facet_corners >> i & 1) name += zs_key_hash((zs_key){1, vertices[i]});
    return name;
}

/* ---- The facets' own pieces. ---- */

/* Keeps the part in which that corner of the tetrahedron has a positive weight. */
static void trim(zs_clip_polygon *piece, int corner) {
    zs_clip_corner whole[ZS_MOST_CLIP_CORNERS / 2];
    const int count = piece->count;
    memcpy(whole, piece->corners, (size_t)count * sizeof *whole);
    piece->count = 0;
    for (int i = 0, j = count - 1; i < count; j = i++) {
        const double from = whole[j].weights[corner], to = whole[i].weights[corner];
        if ((from < 0) != (to < 0)) {
            zs_clip_corner *k = &piece->corners[piece->count++];
            *k = zs_clip_between(&whole[j], &whole[i], from / (from - to));
            k->simplex &= (uint8_t) ~(1u << corner);
            k->weights[corner] = 0;
        }
        if (to >= 0) piece->corners[piece->count++] = whole[i];
    }
}

zs_status zs_clip_facets(zs_clipper *c) {
    const zs_csg *f = c->tree->csg;
    const vec *p = c->positions;
    vec duals[4], bases[4];
    for (int k = 0; k < 4; k++) {
        const vec normal = triangle_normal(p[(k + 1) % 4], p[(k + 2) % 4], p[(k + 3) % 4]);
        duals[k] = vec_scale(1 / vec_dot(normal, vec_sub(p[k], p[(k + 1) % 4])), normal);
        bases[k] = vec_sub(p[(k + 1) % 4], f->shift);
    }
    c->seams.count = 0;
    for (uint32_t n = 0; n < c->facets.count; n++) {
        zs_clip_polygon piece;
        unsigned any = 0, all = 15; /* the faces that its corners are beyond */
        c->facet = c->facets.items[n];
        piece.count = 3;
        for (uint32_t i = 0; i < 3; i++) {
            const vec point = zs_polyhedron_corner(c->polyhedron, 3 * c->facet + i);
            zs_clip_corner *corner = &piece.corners[c->exact.side ? 2 - i : i];
            *corner = (zs_clip_corner){.simplex = 15, .facet_corners = (uint8_t)(1u << i), .facet = c->facet};
            unsigned beyond = 0;
            for (int k = 0; k < 4; k++) {
                corner->weights[k] = vec_dot(duals[k], vec_sub(point, bases[k]));
                beyond |= (unsigned)(corner->weights[k] < 0) << k;
            }
            any |= beyond;
            all &= beyond;
        }
        for (int k = 0; k < 4 && !all; k++)
            if (any >> k & 1) trim(&piece, k);
        if (!all && piece.count) ZS_TRY(zs_clip_cut(c, &c->exact, &piece, 0));
    }
    c->facet = ZS_NONE;
    return ZS_OK;
}

static uint64_t cell_beside(const zs_clipper *c, int plane) {
    uint64_t cell = 0;
    for (int i = 0; i < c->plane_count; i++)
        if (i != plane && c->within[c->planes[i].atom][c->planes[i].side])
            cell += zs_key_hash((zs_key){1, (uint64_t)i});
    return cell;
}

/* Each seam is listed by the piece that is behind its plane. */
static zs_status add_facet_piece(zs_clipper *c, const zs_clip_polygon *piece) {
    for (int i = 0, j = piece->count - 1; i < piece->count && c->plane_count; j = i++) {
        const zs_clip_corner side = zs_clip_between(&piece->corners[j], &piece->corners[i], 0);
        const int plane = side.planes[0];
        if (side.plane_count && c->within[c->planes[plane].atom][c->planes[plane].side])
            ZS_TRY(ZS_PUSH(
                c->seams, ((zs_seam){plane, cell_beside(c, plane), {piece->corners[j], piece->corners[i]}})));
    }
    bool bounds = false;
    ZS_TRY(zs_clip_bounds_solid(c, &c->exact, &bounds));
    return bounds ? zs_clip_add_piece(c, &c->exact, piece) : ZS_OK;
}

/* ---- The other atoms' pieces. ---- */

static bool is_in_half_space(const zs_clipper *c, vec point) {
    double values[ZS_MOST_LEAF_ATOMS + 1];
    zs_walker_evaluate(c->walker, vec_sub(point, c->tree->csg->shift), values);
    return (values[c->exact.atom] < 0) != c->exact.side;
}

static zs_status add_edge(zs_clipper *c, const zs_clip_corner *from, const zs_clip_corner *to) {
    zs_front_edge edge;
    ZS_TRY(zs_clip_add_vertex(c, from, &edge.from));
    ZS_TRY(zs_clip_add_vertex(c, to, &edge.to));
    return ZS_PUSH(c->front, edge);
}

/* A seam ends on an edge of the polyhedron, or else on the side of the piece that has its simplex and planes.
 */
static zs_status add_stop(zs_clipper *c, const zs_clip_polygon *piece, const zs_clip_corner *end,
                          int change) {
    for (int i = 0; i < piece->count && end->facet_corners == 7; i++) {
        const zs_clip_corner *from = &piece->corners[i], *to = &piece->corners[(i + 1) % piece->count];
        const zs_clip_corner side = zs_clip_between(from, to, 0);
        if (side.simplex != end->simplex || side.plane_count != end->plane_count ||
            memcmp(side.planes, end->planes, side.plane_count) != 0)
            continue;
        const vec start = zs_clip_position(c, from), along = vec_sub(zs_clip_position(c, to), start);
        const double share =
            within_unit(vec_dot(vec_sub(zs_clip_position(c, end), start), along) / vec_square(along));
        return ZS_PUSH(c->stops, ((zs_border_stop){i + 0.25 + share / 2, end, change}));
    }
    return ZS_OK;
}

static int compare_stops(const void *left, const void *right) {
    const zs_border_stop *a = left, *b = right;
    return (a->place > b->place) - (a->place < b->place);
}

/* The border of the part that is kept has the seams, and the piece's own from where one arrives to where the
 * next leaves. That part is within the exact atom's half-space, or else outside it. */
static zs_status trace_border(zs_clipper *c, int plane, const zs_clip_polygon *piece, bool keeps_within) {
    const uint64_t cell = cell_beside(c, plane);
    c->front.count = c->stops.count = 0;
    for (const zs_seam *seam = c->seams.items; seam < c->seams.items + c->seams.count; seam++) {
        if (seam->plane != plane || seam->cell != cell) continue;
        const zs_clip_corner *from = &seam->ends[keeps_within], *to = &seam->ends[!keeps_within];
        ZS_TRY(add_edge(c, from, to));
        ZS_TRY(add_stop(c, piece, from, -1));
        ZS_TRY(add_stop(c, piece, to, 1));
    }
    bool is_kept =
        !c->stops.count && is_in_half_space(c, zs_clip_position(c, piece->corners)) == keeps_within;
    for (int i = 0; i < piece->count; i++)
        ZS_TRY(ZS_PUSH(c->stops, ((zs_border_stop){i, &piece->corners[i], 0})));
    const zs_border_stop *stops = c->stops.items;
    qsort(c->stops.items, c->stops.count, sizeof *stops, compare_stops);
    for (uint32_t i = 0; i < c->stops.count; i++)
        if (stops[i].change) is_kept = stops[i].change > 0;
    for (uint32_t i = 0; i < c->stops.count; i++) {
        if (stops[i].change) is_kept = stops[i].change > 0;
        if (is_kept) ZS_TRY(add_edge(c, stops[i].corner, stops[(i + 1) % c->stops.count].corner));
    }
    return ZS_OK;
}

/* If rounding has spoilt the border, the mesh is left open, which finishing finds. */
static zs_status add_part(zs_clipper *c, const zs_clip_plane *own, const zs_clip_polygon *piece,
                          bool keeps_within) {
    ZS_TRY(trace_border(c, (int)(own - c->planes), piece, keeps_within));
    const vec normal = vec_unit(zs_clip_gradient(c, own));
    for (uint32_t room = 3 * c->front.count; c->front.count && room; room--) {
        zs_front_vertex triangle[3];
        bool is_taken = false;
        ZS_TRY(zs_heartbeat_at(room));
        ZS_TRY(zs_front_advance(&c->front, normal, triangle, &is_taken));
        if (is_taken) ZS_TRY(zs_clip_add_fan(c, own, triangle, 3));
    }
    return ZS_OK;
}

zs_status zs_clip_beside_facets(zs_clipper *c, const zs_clip_plane *own, const zs_clip_polygon *piece) {
    if (own == &c->exact) return add_facet_piece(c, piece);
    bool bounds[2] = {false, false};
    for (int within = 0; within < 2; within++) {
        c->within[c->exact.atom][c->exact.side] = within;
        ZS_TRY(zs_clip_bounds_solid(c, own, &bounds[within]));
    }
    if (bounds[0] != bounds[1]) return add_part(c, own, piece, bounds[1]);
    return bounds[0] ? zs_clip_add_piece(c, own, piece) : ZS_OK;
}
