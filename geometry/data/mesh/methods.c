#include "geometry/data/methods.h"

#include "geometry/data/mesh/facets.h"
#include "geometry/data/mesh/surface.h"

/* The compiler vectorises only a loop that it has not unrolled. */
#define ZS_EACH_LANE(lane) SVNA_NO_UNROLL for (int lane = 0; lane < ZS_LANES; lane++)
#include "geometry/data/mesh/packet.inl"

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "geometry/data/mesh/body.inl"

#include "geometry/data/mesh/batch.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "geometry/data/mesh/body.inl"

#include "geometry/data/mesh/batch.inl"

#include "geometry/data/mesh/expand.inl"

SVNA_RARE uint32_t list_nearest(const zs_data *data, const double middle[3], const double sides[3],
                                uint32_t *facets, uint32_t room) {
    const zs_facet_tree *tree = data->view.block;
    const zs_vec point = svna_f64_mesh_local(tree, middle);
    const zs_vec half = zs_vec_scale(tree->per_unit, zs_vec_of(sides[0], sides[1], sides[2]));
    if (!zs_is_within_reach(point, half)) return 0;
    const zs_nearest nearest = zs_find_nearest(tree, point);
    facets[0] = nearest.facet;
    if (zs_vec_size(half) == 0) return 1;
    const zs_probe centre = zs_probe_from(tree, point, &nearest);
    zs_facet_list list = {facets, 0, room};
    const zs_findings found = zs_survey_box(tree, &centre, half, ZS_FOR_PATCH, &list);
    return found.relief.top < ZS_VAST && list.count <= room ? list.count : 0;
}

static const zs_data_structure structure = {.facets = zs_mesh_facets, .list_nearest = list_nearest};

const zs_data_kind zs_mesh_kind = {"mesh",
                                   {svna_f32_patches, svna_f32_all_partials, svna_f32_values},
                                   {svna_f64_patches, svna_f64_all_partials, svna_f64_values},
                                   expand,
                                   &structure};
