/* The loop kernels that turn sites into vertices and normals, by the rules of vertex.inl. */
#include "meshing/uniform/kernels/jobs.h"
#include "meshing/uniform/kernels/site.h"

#include "meshing/uniform/kernels/vertex.inl"

/* A vertex, and the edge that it lies on. */
typedef struct SV(edge) {
    uint64_t vertex;
    zs_site site;
    SV(vector) from, to;
} SV(edge);

/* These index by constants, so that a GPU can keep a vector in registers. */
ZS_INLINE SV(real) SV(component)(SV(vector) v, uint32_t axis) {
    const SV(real) x = v.at[0], y = v.at[1], z = v.at[2];
    return axis == 0 ? x : axis == 1 ? y : z;
}

ZS_INLINE SV(vector) SV(with_component)(SV(vector) v, uint32_t axis, SV(real) value) {
    const SV(real) x = v.at[0], y = v.at[1], z = v.at[2];
    const SV(vector) result = {{axis == 0 ? value : x, axis == 1 ? value : y, axis == 2 ? value : z}};
    return result;
}

/* The key of the block that owns a site's corner. It is needed only if the tapes are pruned. */
ZS_INLINE uint64_t SV(site_owner)(const zs_context *context, zs_site site) {
    uint64_t key = 0;
    if (!context->regions.seed) return key;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const uint32_t last = (uint32_t)context->frame.last[axis];
        const uint64_t index = (site.corner[axis] < last ? site.corner[axis] : last) / 2;
        for (int bit = 0; index >> bit; bit++) key |= (index >> bit & 1) << (3 * bit + axis);
    }
    return key;
}

ZS_INLINE SV(edge) SV(edge_of)(const zs_vertex_job *job, uint64_t vertex, zs_site site) {
    SV(edge) edge;
    edge.vertex = vertex;
    edge.site = site;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const uint32_t corner = site.corner[axis];
        edge.from.at[axis] = SV(corner_position)(&job->context.frame, axis, corner);
        edge.to.at[axis] =
            SV(corner_position)(&job->context.frame, axis, corner + ((uint32_t)axis == site.along));
    }
    return edge;
}

/* Writes the vertex that lies at that fraction of the edge. */
ZS_INLINE void SV(store_vertex)(const zs_vertex_job *job, const SV(edge) * edge, SV(real) fraction) {
    uint32_t *storage = zs_vertex_storage(job, edge->vertex);
    const uint32_t along = edge->site.along % ZS_ON_CORNER; /* A corner is an edge of length zero. */
    const SV(real) position =
        SV(point_between)(SV(component)(edge->from, along), SV(component)(edge->to, along), fraction,
                          (SV(real))zs_vertex_margin(job, edge->site));
    const SV(vector) vertex = SV(with_component)(edge->from, along, position);
    SVNA_UNROLL for (uint64_t axis = 0; axis < 3; axis++) {
        if (job->doubles)
            zs_store_double(storage + 2 * axis, vertex.at[axis]);
        else
            zs_store_float(storage + axis, (float)vertex.at[axis]);
    }
}

/* ---- interpolate_vertices takes f to be linear between the ends of each edge. ---- */

ZS_INLINE void SV(store_interpolated)(const zs_vertex_job *job, const SV(edge) * edge, SV(real) f_from,
                                      SV(real) f_to) {
    SV(store_vertex)(job, edge, SV(crossing)(f_from, f_to));
    if (job->undefined) job->undefined[edge->vertex] = !SV(is_number)(f_from) || !SV(is_number)(f_to);
}

typedef struct SV(interpolate_vertices_state) {
    uint64_t parent;
    SV(edge) edge;
    bool has_first;
    SV(real) f_from;
} SV(interpolate_vertices_state);

ZS_INLINE bool SV(interpolate_vertices_start)(const zs_vertex_job *job, uint64_t vertex,
                                              SV(interpolate_vertices_state) * state,
                                              ZS_UNUSED zs_no_sums *sums) {
    state->edge = SV(edge_of)(job, vertex, zs_site_from(zs_vertex_storage(job, vertex)));
    state->parent = SV(site_owner)(&job->context, state->edge.site);
    state->has_first = false;
    return true;
}

ZS_INLINE SV(vector) SV(interpolate_vertices_ask)(ZS_UNUSED const zs_vertex_job *job,
                                                  const SV(interpolate_vertices_state) * state) {
    return state->has_first ? state->edge.to : state->edge.from;
}

ZS_INLINE bool SV(interpolate_vertices_use)(const zs_vertex_job *job, SV(interpolate_vertices_state) * state,
                                            const SV(real) * f, ZS_UNUSED zs_no_sums *sums) {
    if (state->has_first) {
        SV(store_interpolated)(job, &state->edge, state->f_from, *f);
        return false;
    }
    state->f_from = *f;
    state->has_first = true;
    return true;
}

/* ---- search_vertices searches each edge for its root. Its first two questions are the ends. ---- */

typedef struct SV(search_vertices_state) {
    uint64_t parent;
    SV(edge) edge;
    SV(search) search;
    int answers;
} SV(search_vertices_state);

ZS_INLINE bool SV(search_vertices_start)(const zs_vertex_job *job, uint64_t vertex,
                                         SV(search_vertices_state) * state, ZS_UNUSED zs_no_sums *sums) {
    state->edge = SV(edge_of)(job, vertex, zs_site_from(zs_vertex_storage(job, vertex)));
    state->parent = SV(site_owner)(&job->context, state->edge.site);
    state->search = SV(search_start)(state->edge.site, -1, 1); /* A placeholder until the ends are known. */
    state->answers = 0;
    return true;
}

ZS_INLINE SV(vector)
    SV(search_vertices_ask)(const zs_vertex_job *job, const SV(search_vertices_state) * state) {
    const SV(edge) *edge = &state->edge;
    const uint32_t along = edge->site.along;
    const SV(real) tried = SV(point_between)(SV(component)(edge->from, along), SV(component)(edge->to, along),
                                             SV(search_next)(&state->search), 0);
    SV(vector) point = edge->from;
    if (state->answers == 1) point = edge->to;
    if (state->search.aside)
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) point.at[axis] =
            SV(add)(point.at[axis], SV(search_offset)(&job->context.frame, edge->site, axis));
    if (state->answers > 1) point = SV(with_component)(point, along, tried);
    return point;
}

ZS_INLINE bool SV(search_vertices_use)(const zs_vertex_job *job, SV(search_vertices_state) * state,
                                       const SV(real) * f, ZS_UNUSED zs_no_sums *sums) {
    SV(edge) *edge = &state->edge;
    SV(search) *search = &state->search;
    const SV(real) tried = SV(search_next)(search);
    if (state->answers == 0)
        search->bracket.f_lo = *f;
    else if (state->answers == 1)
        *search = SV(search_start)(edge->site, search->bracket.f_lo, *f);
    else
        SV(search_learn)(search, edge->site, tried, *f);
    if (++state->answers < 2 || !SV(search_is_done)(search)) return true;
    SV(store_vertex)(job, edge, SV(search_result)(search, &edge->site));
    if (job->undefined) job->undefined[edge->vertex] = (uint8_t)edge->site.undefined;
    if (job->normals) zs_site_store(edge->site, job->normals + 3 * edge->vertex);
    return false;
}

/* ---- vertex_normals turns each site that search_vertices left in the normals into a normal. ---- */

typedef struct SV(vertex_normals_state) {
    uint64_t parent, vertex;
    zs_site site;
} SV(vertex_normals_state);

ZS_INLINE bool SV(vertex_normals_start)(const zs_vertex_job *job, uint64_t vertex,
                                        SV(vertex_normals_state) * state, ZS_UNUSED zs_no_sums *sums) {
    state->vertex = vertex;
    state->site = zs_site_from(job->normals + 3 * vertex);
    state->parent = SV(site_owner)(&job->context, state->site);
    return true;
}

ZS_INLINE SV(vector)
    SV(vertex_normals_ask)(const zs_vertex_job *job, const SV(vertex_normals_state) * state) {
    const void *vertices = job->vertices;
    SV(vector) point;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const uint64_t at = 3 * state->vertex + (uint64_t)axis;
        point.at[axis] =
            job->doubles ? (SV(real))((const double *)vertices)[at] : ((const float *)vertices)[at];
    }
    return point;
}

ZS_INLINE bool SV(vertex_normals_use)(const zs_vertex_job *job, SV(vertex_normals_state) * state,
                                      const SV(vector) * gradient, ZS_UNUSED zs_no_sums *sums) {
    SV(vector) normal = *gradient;
    SV(normal_from)(&job->context.frame, state->site, SV(normalise)(normal.at), normal.at);
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++)
        zs_store_float(job->normals + 3 * state->vertex + axis, (float)normal.at[axis]);
    return false;
}
