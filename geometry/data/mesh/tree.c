/* Builds the block of data.h. The tree has the shape of an axis-aligned hierarchy, but each child's box is
 * turned to fit its facets. On a smooth surface such a box is far thinner than it is wide, so a search from
 * afar opens only those near the foot. */
#include "geometry/data/mesh/surface.h"

#include <math.h>
#include <string.h>

/* What a run of facets tells about the best frame for them. */
typedef struct run {
    uint32_t first, end;
    zs_vec normal; /* the sum of the normals, each times its facet's area */
    double area;
    const zs_facet *longest;
} run;

typedef struct builder {
    const zs_bvh *shape;
    zs_facet_node *nodes;
    zs_facet_group *groups;
    zs_facet_leaf *leaves;
    zs_facet *facets;
} builder;

/* A unit vector across the normal, and as near to `way` as can be. */
static zs_vec across_normal(zs_vec normal, zs_vec way) {
    const zs_vec size = zs_vec_abs(normal);
    zs_vec across = zs_vec_cross(normal, zs_vec_unit(way));
    if (zs_vec_dot(across, across) < 0.25) {
        const int flatter = size.at[1] < size.at[0], axis = size.at[2] < size.at[flatter] ? 2 : flatter;
        across = zs_vec_cross(normal, zs_vec_of(axis == 0, axis == 1, axis == 2));
    }
    return zs_vec_unit(zs_vec_cross(across, normal));
}

static zs_facet facet_of(const zs_triangle *triangle) {
    const zs_vec *at = triangle->corners;
    int first = 0;
    double longest = 0;
    for (int i = 0; i < 3; i++) {
        const zs_vec side = zs_vec_sub(at[(i + 1) % 3], at[i]);
        if (zs_vec_dot(side, side) > longest) first = i;
        longest = zs_greater(longest, zs_vec_dot(side, side));
    }
    const zs_vec base = zs_vec_sub(at[(first + 1) % 3], at[first]),
                 apex = zs_vec_sub(at[(first + 2) % 3], at[first]);
    const zs_vec along = across_normal(triangle->normal, base),
                 across = zs_vec_cross(triangle->normal, along);
    const double length = sqrt(longest), height = zs_vec_dot(apex, across);
    return (zs_facet){
        at[first],        along,         zs_vec_scale(height < 0 ? -1 : 1, across),
        triangle->normal, length,        zs_lesser(zs_greater(zs_vec_dot(apex, along), 0), length),
        fabs(height),     triangle->turn};
}

static void set_frame(zs_frames *frames, uint32_t lane, const zs_vec axes[3], zs_vec origin) {
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) frames->axes[i][k][lane] = (float)axes[i].at[k];
        frames->offset[i][lane] = (float)-zs_vec_dot(axes[i], origin);
    }
}

static void set_facet(const builder *b, uint32_t index, const zs_triangle *triangle) {
    const zs_facet facet = b->facets[index] = facet_of(triangle);
    zs_facet_leaf *leaf = &b->leaves[index / ZS_LANES];
    const uint32_t lane = index % ZS_LANES;
    set_frame(&leaf->frames, lane, (zs_vec[]){facet.along, facet.across, facet.normal}, facet.origin);
    leaf->base[lane] = (float)facet.base;
    leaf->apex_x[lane] = (float)facet.apex_x;
    leaf->apex_y[lane] = (float)facet.apex_y;
}

static void extend(run *whole, run part) {
    whole->first = whole->longest ? whole->first : part.first;
    whole->end = part.end;
    whole->normal = zs_vec_step(whole->normal, 1, part.normal);
    whole->area += part.area;
    if (!whole->longest || part.longest->base > whole->longest->base) whole->longest = part.longest;
}

/* The box lies flat on the mean plane, if there is one. It follows the longest side if that matters, and
 * otherwise the axes, along which the runs were parted. */
static void choose_axes(const run *own, double size, zs_vec axes[3]) {
    const bool is_long = own->longest->base > 0.7 * size;
    if (zs_vec_length(own->normal) > 0.5 * own->area)
        axes[2] = zs_vec_unit(own->normal);
    else
        axes[2] = is_long ? own->longest->normal : zs_vec_of(0, 0, 1);
    axes[0] = across_normal(axes[2], is_long ? own->longest->along : zs_vec_of(0, 0, 0));
    axes[1] = zs_vec_cross(axes[2], axes[0]);
}

/* Turns a small box in its plane to the least area, among eighths of a right angle. */
static void turn_to_fit(const zs_facet *facets, uint32_t count, zs_vec axes[3]) {
    enum { TURNS = 8 };
    static const float cosines[2 * TURNS] = {
        1, 0.98078528f,  0.92387953f,  0.83146961f,  0.70710678f,  0.55557023f,  0.38268343f,  0.19509032f,
        0, -0.19509032f, -0.38268343f, -0.55557023f, -0.70710678f, -0.83146961f, -0.92387953f, -0.98078528f};
    float lo[2 * TURNS] = {0}, hi[2 * TURNS] = {0}, sines[2 * TURNS];
    for (int j = 0; j < 2 * TURNS; j++) sines[j] = cosines[abs(TURNS - j)];
    for (const zs_facet *facet = facets; facet < facets + count; facet++)
        for (int i = 0; i < 3; i++) {
            const zs_vec step =
                zs_vec_of(i == 2 ? facet->apex_x : i * facet->base, i == 2 ? facet->apex_y : 0, 0);
            const zs_vec corner =
                zs_vec_step(zs_vec_step(zs_vec_sub(facet->origin, facets->origin), step.at[0], facet->along),
                            step.at[1], facet->across);
            const float x = (float)zs_vec_dot(corner, axes[0]), y = (float)zs_vec_dot(corner, axes[1]);
            for (int j = 0; j < 2 * TURNS; j++) {
                lo[j] = zs_lesser32(x * cosines[j] + y * sines[j], lo[j]);
                hi[j] = zs_greater32(x * cosines[j] + y * sines[j], hi[j]);
            }
        }
    int best = 0;
    for (int j = 1; j < TURNS; j++)
        if ((hi[j] - lo[j]) * (hi[j + TURNS] - lo[j + TURNS]) <
            (hi[best] - lo[best]) * (hi[best + TURNS] - lo[best + TURNS]))
            best = j;
    axes[0] = zs_vec_unit(zs_vec_step(zs_vec_scale(cosines[best], axes[0]), sines[best], axes[1]));
    axes[1] = zs_vec_cross(axes[2], axes[0]);
}

/* Rounding: the extents are off by a few u of 2, which the errors of nearest.inl include. */
static void set_child(const builder *b, uint32_t index, uint32_t lane, const run *own) {
    const zs_bvh_node *shape = &b->shape->items[index];
    zs_vec axes[3], sides, lo = {{INFINITY, INFINITY, INFINITY}}, hi = zs_vec_scale(-1, lo), centre = {{0}};
    for (int k = 0; k < 3; k++) sides.at[k] = (double)shape->hi[k][lane] - shape->lo[k][lane];
    choose_axes(own, zs_vec_length(sides), axes);
    if (own->end - own->first <= ZS_LANES * ZS_LANES)
        turn_to_fit(b->facets + own->first, own->end - own->first, axes);
    double spread = 0;
    for (const zs_facet *facet = b->facets + own->first; facet < b->facets + own->end; facet++) {
        const zs_vec tilt = zs_vec_sub(facet->normal, axes[2]);
        spread = zs_greater(spread, zs_vec_dot(tilt, tilt));
        for (int i = 0; i < 3; i++) {
            const double first = zs_vec_dot(axes[i], facet->origin), rise = zs_vec_dot(axes[i], facet->along);
            const double second = first + rise * facet->base;
            const double third =
                first + rise * facet->apex_x + zs_vec_dot(axes[i], facet->across) * facet->apex_y;
            lo.at[i] = zs_lesser(lo.at[i], zs_lesser(first, zs_lesser(second, third)));
            hi.at[i] = zs_greater(hi.at[i], zs_greater(first, zs_greater(second, third)));
        }
    }
    const zs_vec half = zs_vec_scale(0.5, zs_vec_sub(hi, lo));
    for (int i = 0; i < 3; i++) {
        centre = zs_vec_step(centre, lo.at[i] + half.at[i], axes[i]);
        b->nodes[index].half[i][lane] = zs_float_above(half.at[i]);
    }
    set_frame(&b->nodes[index].frames, lane, axes, centre);
    b->groups[index * ZS_LANES + lane] = (zs_facet_group){centre,
                                                          axes[2],
                                                          zs_float_above(zs_vec_length(half)),
                                                          zs_float_above(half.at[2]),
                                                          zs_float_above(sqrt(spread)),
                                                          0};
}

/* Every leaf of the hierarchy but the last is full, so each begins at a multiple of 8. */
static zs_status set_node(const builder *b, uint32_t index, run *whole) {
    const zs_bvh_node *shape = &b->shape->items[index];
    zs_facet_node *node = memset(&b->nodes[index], 0, sizeof *node);
    memset(&b->groups[(size_t)index * ZS_LANES], 0, ZS_LANES * sizeof *b->groups);
    for (uint32_t lane = 0; lane < ZS_LANES; lane++) {
        const uint32_t first = shape->first[lane], count = shape->count[lane];
        run own = {0};
        node->child[lane] = count ? first / ZS_LANES | ZS_LEAF_BIT : first;
        for (uint32_t i = first; i < first + count; i++) {
            const double area = b->facets[i].base * b->facets[i].apex_y;
            extend(&own, (run){i, i + 1, zs_vec_scale(area, b->facets[i].normal), area, &b->facets[i]});
        }
        if (!count && first) ZS_TRY(set_node(b, first, &own));
        if (!own.longest) {
            for (int i = 0; i < 3; i++) node->half[i][lane] = -INFINITY;
            continue;
        }
        set_child(b, index, lane, &own);
        extend(whole, own);
    }
    return zs_heartbeat();
}

/* Returns where an array of that size begins. */
static unsigned long long reserve(size_t *bytes, size_t size) {
    const size_t start = (*bytes + 63) / 64 * 64;
    *bytes = start + size;
    return start;
}

static zs_status create(zs_data **out, const zs_boundary *boundary, zs_facet_tree head, zs_bvh_item *items,
                        zs_bvh *shape) {
    const uint32_t count = boundary->triangles.count, leaves = (count + ZS_LANES - 1) / ZS_LANES;
    head.slack = boundary->slack;
    head.lo = head.hi = boundary->triangles.items[0].corners[0];
    for (uint32_t i = 0; i < count; i++) {
        const zs_vec *corners = boundary->triangles.items[i].corners;
        items[i] = zs_item_around(corners, 3, 0, i);
        for (int j = 0; j < 3; j++) head.radius = zs_greater(head.radius, zs_vec_length(corners[j]));
        for (int j = 0; j < 9; j++) {
            head.lo.at[j % 3] = zs_lesser(head.lo.at[j % 3], corners[j / 3].at[j % 3]);
            head.hi.at[j % 3] = zs_greater(head.hi.at[j % 3], corners[j / 3].at[j % 3]);
        }
    }
    ZS_TRY(zs_bvh_build(shape, items, count, ZS_LANES));
    size_t bytes = sizeof head;
    head.nodes = reserve(&bytes, shape->count * sizeof(zs_facet_node));
    head.groups = reserve(&bytes, shape->count * sizeof(zs_facet_group) * ZS_LANES);
    head.leaves = reserve(&bytes, leaves * sizeof(zs_facet_leaf));
    head.facets = reserve(&bytes, leaves * sizeof(zs_facet) * ZS_LANES);
    if (!(*out = zs_data_create(&zs_mesh_kind, sizeof **out, bytes))) return ZS_FAIL_MEMORY();
    char *block = memcpy((void *)(*out)->view.block, &head, sizeof head);
    const builder b = {shape, (zs_facet_node *)(block + head.nodes), (zs_facet_group *)(block + head.groups),
                       (zs_facet_leaf *)(block + head.leaves), (zs_facet *)(block + head.facets)};
    for (uint32_t i = 0; i < leaves * ZS_LANES; i++) {
        ZS_TRY(zs_heartbeat_at(i));
        set_facet(&b, i, &boundary->triangles.items[items[i < count ? i : count - 1].name]);
    }
    return set_node(&b, 0, &(run){0});
}

zs_status zs_facet_tree_create(zs_data **out, const zs_boundary *boundary, zs_facet_tree frame) {
    zs_bvh shape = {0};
    zs_bvh_item *items = calloc(boundary->triangles.count, sizeof *items);
    const zs_status status = items ? create(out, boundary, frame, items, &shape) : ZS_FAIL_MEMORY();
    free(items);
    free(shape.items);
    if (status == ZS_OK) return ZS_OK;
    zs_data_destroy(*out);
    *out = NULL;
    return status;
}
