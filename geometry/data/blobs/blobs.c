/* Builds the block of a sum of blobs. */
#include "geometry/data/blobs/blobs.h"

#include <string.h>

#include "base/fpenv.h"
#include "geometry/data/blobs/data.h"
#include "geometry/data/bvh.h"
#include "geometry/data/narrow.h"

/* The limits have a little room, so that the reciprocal of a width at its limit is within them. */
#define MOST_LENGTH 1.000001e12
#define MOST_WEIGHT 1e20

_Static_assert((int)ZS_BLOB_EXPONENTIAL == ZS_PROFILE_EXPONENTIAL &&
                   (int)ZS_BLOB_COMPACT == ZS_PROFILE_COMPACT,
               "a kernel is its own profile");

static bool is_known(zs_enclosure x, double most, double unit) {
    return !x.flags && fabs(x.lo) <= most && fabs(x.hi) <= most && zs_width(x) <= 0x1p-40 * unit;
}

bool zs_blob_is_usable(const zs_blob *blob) {
    for (int k = 0; k < 3; k++) {
        const zs_enclosure scale = blob->scale[k];
        if (!(scale.lo >= 1 / MOST_LENGTH) || !is_known(scale, MOST_LENGTH, scale.lo) ||
            !is_known(blob->centre[k], MOST_LENGTH, fabs(blob->centre[k].lo) + 1 / scale.lo))
            return false;
    }
    return is_known(blob->weight, MOST_WEIGHT, fabs(blob->weight.lo));
}

typedef struct builder {
    const zs_blob *blobs;
    const zs_bvh_item *items;
    zs_blobs_data *head;
    zs_blob_leaf32 *leaves32;
    zs_blob_leaf64 *leaves64;
    double blur[2], doubt[2], range[2];
} builder;

static float level_of(const builder *b, const zs_blob *blob) {
    if (b->head->profile == ZS_PROFILE_COMPACT) return 0;
    const double size = zs_magnitude(blob->weight);
    return size > 0 ? zs_float_above(zs_op_enclose(ZS_OP_LOG, (zs_enclosure[3]){zs_point(size)}, 0).hi)
                    : -INFINITY;
}

/* Stores a number in both precisions, and raises the bounds on its error in each, counted in that unit. */
static void store(zs_enclosure x, float *single, double *full, double errors[2], double unit) {
    *full = zs_enclosure_middle(x);
    *single = (float)*full;
    if (fabsf(*single) >= FLT_MIN || unit == 1) errors[0] = fmax(errors[0], zs_error_of(x, *single) / unit);
    if (unit > 0) errors[1] = fmax(errors[1], zs_error_of(x, *full) / unit);
}

/* Fills a leaf, and the bounds of the child that it is. A weight that underflows f32 is off by less than eta,
 * which the body pays for as an underflow. */
static void fill_leaf(builder *b, zs_blob_branch *branch, int child, uint32_t index) {
    zs_blob_leaf32 *single = &b->leaves32[index];
    zs_blob_leaf64 *full = &b->leaves64[index];
    for (uint32_t i = 0; i < ZS_BVH_WIDTH; i++) {
        const bool is_used = i < branch->node.count[child];
        const zs_blob *blob = &b->blobs[b->items[branch->node.first[child] + (is_used ? i : 0)].name];
        for (int k = 0; k < 3; k++) {
            store(blob->centre[k], &single->centre[k][i], &full->centre[k][i], b->blur, 1);
            store(blob->scale[k], &single->scale[k][i], &full->scale[k][i], b->doubt, blob->scale[k].lo);
            branch->scale[k][child] = fminf(branch->scale[k][child], zs_float_below(blob->scale[k].lo));
            b->head->most_scale = fmaxf(b->head->most_scale, zs_float_above(blob->scale[k].hi));
        }
        store(blob->weight, &single->weight[i], &full->weight[i], b->doubt, zs_magnitude(blob->weight));
        full->level[i] = single->level[i] = is_used ? level_of(b, blob) : -INFINITY;
        branch->level[child] = fmaxf(branch->level[child], single->level[i]);
        b->head->most_weight = fmaxf(b->head->most_weight, zs_float_above(zs_magnitude(blob->weight)));
        if (is_used) b->range[blob->weight.hi > 0] += zs_magnitude(blob->weight);
    }
    branch->node.first[child] = index;
}

/* Children come after their parents, so the branches are filled from the last. */
static void fill_branches(builder *b, const zs_bvh *tree, uint32_t leaves) {
    zs_blob_branch *branches = (zs_blob_branch *)(b->head + 1);
    for (uint32_t n = tree->count; n-- > 0;) {
        zs_blob_branch *branch = &branches[n];
        branch->node = tree->items[n];
        for (int c = ZS_BVH_WIDTH; c-- > 0;) {
            branch->level[c] = -INFINITY;
            for (int k = 0; k < 3; k++) branch->scale[k][c] = FLT_MAX;
            if (branch->node.count[c]) fill_leaf(b, branch, c, --leaves);
            for (int i = 0; i < ZS_BVH_WIDTH && !branch->node.count[c] && branch->node.first[c]; i++) {
                const zs_blob_branch *child = &branches[branch->node.first[c]];
                branch->level[c] = fmaxf(branch->level[c], child->level[i]);
                for (int k = 0; k < 3; k++)
                    branch->scale[k][c] = fminf(branch->scale[k][c], child->scale[k][i]);
            }
            b->head->most_level = fmaxf(b->head->most_level, branch->level[c]);
        }
    }
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Takes the medians of an even sample. The usual blob is no smaller than 1e-9 of the largest, since many of
 * the weights may be 0. */
static void find_usual(const builder *b, uint32_t count) {
    enum { MOST = 63 };
    float scales[MOST], levels[MOST];
    const uint32_t samples = count < MOST ? count : MOST;
    for (uint32_t i = 0; i < samples; i++) {
        const zs_blob *blob = &b->blobs[b->items[i * count / samples].name];
        scales[i] = (float)fmax(blob->scale[0].lo, fmax(blob->scale[1].lo, blob->scale[2].lo));
        levels[i] = level_of(b, blob);
    }
    qsort(scales, samples, sizeof *scales, compare_floats);
    qsort(levels, samples, sizeof *levels, compare_floats);
    b->head->usual_scale = scales[samples / 2];
    b->head->usual_level = fmaxf(levels[samples / 2], b->head->most_level - 21);
}

static zs_status lay_out(zs_data **out, zs_blob_kernel kernel, builder b, uint32_t count,
                         const zs_bvh *tree) {
    uint32_t leaves = 0;
    for (uint32_t n = 0; n < tree->count; n++)
        for (int c = 0; c < ZS_BVH_WIDTH; c++) leaves += tree->items[n].count[c] > 0;
    const size_t at32 = sizeof *b.head + tree->count * sizeof(zs_blob_branch);
    const size_t at64 = at32 + leaves * sizeof *b.leaves32;
    zs_data *data = zs_data_create(&zs_blobs_kind, sizeof *data, at64 + leaves * sizeof *b.leaves64);
    if (!data) return ZS_FAIL_MEMORY();
    char *block = memset((void *)data->view.block, 0, sizeof *b.head);
    b.head = (zs_blobs_data *)block;
    b.leaves32 = (zs_blob_leaf32 *)(block + at32);
    b.leaves64 = (zs_blob_leaf64 *)(block + at64);
    b.head->leaves[0] = at32;
    b.head->leaves[1] = at64;
    b.head->profile = (int)kernel;
    b.head->count = (float)count;
    b.head->log_count = (float)zs_op_enclose(ZS_OP_LOG, (zs_enclosure[3]){zs_point(count)}, 0).hi;
    b.head->most_level = -80;
    fill_branches(&b, tree, leaves);
    find_usual(&b, count);
    for (int i = 0; i < 2; i++) { /* The factors pay for the roundings above, and for those of values. */
        b.head->blur[i] = zs_float_above(b.blur[i] * 1.001);
        b.head->doubt[i] = zs_float_above(b.doubt[i] * 1.001);
        b.head->range[i] = (i ? 1.0f : -1.0f) * zs_float_above(b.range[i] * 1.001);
    }
    data->cost = b.range[0] > 0 && b.range[1] > 0 ? 2400 : 1200; /* Blobs that cancel need slopes. */
    data->exceeds_f32 = b.head->most_scale * b.head->blur[0] > 0x1p-12f || b.head->usual_level < -40;
    *out = data;
    return ZS_OK;
}

zs_status zs_blobs_build(zs_data **out, zs_blob_kernel kernel, const zs_blob *blobs, uint32_t count) {
    zs_bvh_item *items = malloc(count * sizeof *items);
    if (!items) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++) {
        items[i].name = i;
        for (int k = 0; k < 3; k++) {
            items[i].lo[k] = zs_float_below(blobs[i].centre[k].lo);
            items[i].hi[k] = zs_float_above(blobs[i].centre[k].hi);
        }
    }
    zs_bvh tree = {0};
    zs_status status = zs_bvh_build(&tree, items, count, ZS_BVH_WIDTH);
    if (status == ZS_OK)
        status = lay_out(out, kernel, (builder){.blobs = blobs, .items = items}, count, &tree);
    free(tree.items);
    free(items);
    return status;
}

static zs_status take_blob(zs_blob *blob, size_t index, const double centre[3], const double width[3],
                           double weight) {
    for (int k = 0; k < 3; k++) {
        if (!(fabs(centre[k]) <= 1e12))
            return ZS_FAIL(ZS_BAD_INPUT, "the centre of blob %zu is not a point within 1e12 of the origin",
                           index);
        if (!(width[k] >= 1e-12 && width[k] <= 1e12))
            return ZS_FAIL(ZS_BAD_INPUT, "the width of blob %zu is not a number from 1e-12 to 1e12", index);
        blob->centre[k] = zs_point(centre[k]);
        blob->scale[k] = k && width[k] == width[0]
                             ? blob->scale[0]
                             : zs_enclose_binary(ZS_OP_DIV, zs_point(1), zs_point(width[k]));
    }
    blob->weight = zs_point(weight);
    return fabs(weight) <= MOST_WEIGHT
               ? ZS_OK
               : ZS_FAIL(ZS_BAD_INPUT, "the weight of blob %zu is not a number from -1e20 to 1e20", index);
}

zs_status zs_blobs_create(zs_data **out, zs_blob_kernel kernel, const double *centres, const double *widths,
                          const double *weights, size_t count) {
    if (out) *out = NULL;
    if (!count) return ZS_FAIL(ZS_BAD_INPUT, "a sum of blobs needs at least one");
    if (!out || !centres || !widths || !weights)
        return ZS_FAIL(ZS_BAD_INPUT, "zs_blobs_create was given NULL");
    if ((unsigned)kernel > ZS_BLOB_COMPACT)
        return ZS_FAIL(ZS_BAD_INPUT, "%d is not a zs_blob_kernel", (int)kernel);
    if (count > ZS_MAX_BLOBS)
        return ZS_FAIL(ZS_LIMIT, "a sum has at most %d blobs, and this one has %zu", ZS_MAX_BLOBS, count);
    ZS_FPENV_SCOPE;
    zs_blob *blobs = malloc(count * sizeof *blobs);
    zs_status status = blobs ? ZS_OK : ZS_FAIL_MEMORY();
    for (size_t i = 0; i < count && status == ZS_OK; i++)
        status = take_blob(&blobs[i], i, centres + 3 * i, widths + 3 * i, weights[i]);
    if (status == ZS_OK) status = zs_blobs_build(out, kernel, blobs, (uint32_t)count);
    free(blobs);
    return status;
}
