/* The host's search from several points at once. Neighbours open mostly the same nodes, so they share each
 * choice of the next one, and the processor overlaps their arithmetic. The facets that may matter are
 * measured in f64 only at the end. They include all near ties, so the results are those of zs_find_nearest.
 */
#include "geometry/data/mesh/nearest.inl"

enum { MOST_POINTS = 16, MOST_NOTES = 96 };

/* The points for which a child may matter. */
typedef struct party {
    int count, points[MOST_POINTS + 1];
} party;

/* An open node, with the squared distances to its children from each point of its party. */
typedef struct level {
    _Alignas(32) float squares[MOST_POINTS][ZS_LANES];
    unsigned keys[ZS_LANES], first;
    const zs_facet_node *node;
    party party;
} level;

/* The squared distances from a point to the facets of a leaf. */
typedef struct note {
    _Alignas(32) float squares[ZS_LANES];
    float least;
    unsigned point, leaf;
} note;

typedef struct packet {
    const zs_facet_tree *tree;
    zs_vec points[MOST_POINTS];
    zs_nearest results[MOST_POINTS];
    zs_vec32 rounded[MOST_POINTS];
    float margins[MOST_POINTS]; /* for a near tie: the slack, and the errors of two distances */
    float limits[MOST_POINTS];  /* No greater square matters. */
    int note_count;
    note notes[MOST_NOTES];
    level levels[ZS_FACET_LEVELS + 1];
} packet;

SVNA_INLINE void measure_notes(packet *p) {
    struct {
        unsigned point, facet;
    } pairs[MOST_NOTES * ZS_LANES + 1];
    int kept[MOST_NOTES + 1], notes = 0, count = 0;
    for (int i = 0; i < p->note_count; i++) {
        kept[notes] = i;
        notes += p->notes[i].least <= p->limits[p->notes[i].point];
    }
    for (int i = 0; i < notes; i++) {
        const note *n = &p->notes[kept[i]];
        for (unsigned lane = 0; lane < ZS_LANES; lane++) {
            pairs[count].point = n->point;
            pairs[count].facet = n->leaf * ZS_LANES + lane;
            count += n->squares[lane] <= p->limits[n->point];
        }
    }
    for (int i = 0; i < count; i++)
        zs_nearest_try(&p->results[pairs[i].point], p->tree, pairs[i].facet, p->points[pairs[i].point]);
    p->note_count = 0;
}

SVNA_INLINE void open_leaf(packet *p, unsigned index, const party *who) {
    const zs_facet_leaf *leaf = ZS_TREE_ARRAY(p->tree, zs_facet_leaf, leaves) + index;
    if (p->note_count + who->count > MOST_NOTES) measure_notes(p);
    note *notes = p->notes + p->note_count;
    for (int i = 0; i < who->count; i++) zs_leaf_squares(leaf, p->rounded[who->points[i]], notes[i].squares);
    for (int i = 0; i < who->count; i++) {
        const int point = who->points[i];
        const float *squares = notes[i].squares;
        float halves[4];
        for (int j = 0; j < 4; j++) halves[j] = zs_lesser32(squares[j], squares[j + 4]);
        const float least = zs_lesser32(zs_lesser32(halves[0], halves[2]), zs_lesser32(halves[1], halves[3]));
        const float reach = __builtin_sqrtf(least) + p->margins[point];
        p->limits[point] = zs_lesser32(reach * reach, p->limits[point]);
        notes[i].least = least;
        notes[i].point = (unsigned)point;
        notes[i].leaf = index;
    }
    p->note_count += who->count;
}

/* The level has its party already. */
SVNA_INLINE void open_node(const packet *p, unsigned index, level *l) {
    float least[ZS_LANES];
    l->node = ZS_TREE_ARRAY(p->tree, zs_facet_node, nodes) + index;
    l->first = 0;
    for (int i = 0; i < l->party.count; i++)
        zs_node_squares(l->node, p->rounded[l->party.points[i]], l->squares[i]);
    const zs_vec32 middle = p->rounded[l->party.points[l->party.count / 2]];
    ZS_EACH_LANE(lane) {
        const zs_vec32 w = zs_lane_coordinates(&l->node->frames, lane, middle);
        least[lane] = zs_sum_of_squares(w.x, w.y, w.z);
    }
    zs_keys_of(least, l->keys);
}

/* Returns the nearest lane that is left and may matter to some point, or -1. */
SVNA_INLINE int next_lane(const packet *p, level *l) {
    float excess[ZS_LANES];
    unsigned keys[ZS_LANES];
    ZS_EACH_LANE(lane) excess[lane] = 1;
    for (int i = 0; i < l->party.count; i++) {
        const float limit = p->limits[l->party.points[i]];
        ZS_EACH_LANE(lane) excess[lane] = zs_lesser32(l->squares[i][lane] - limit, excess[lane]);
    }
    ZS_EACH_LANE(lane) keys[lane] = l->keys[lane] | (excess[lane] > 0 ? ~0u : 0);
    const unsigned key = zs_next_key(keys, l->first);
    if (key == ~0u || key < l->first) return -1;
    l->first = key + 1;
    return (int)(key % ZS_LANES);
}

SVNA_INLINE void start_packet(packet *p, const void *block) {
    p->tree = block;
    p->note_count = p->levels[0].party.count = 0;
}

/* Result i stays zs_nearest_none unless it is wanted. */
SVNA_INLINE void add_point(packet *p, int i, zs_vec point, bool is_wanted) {
    p->results[i] = zs_nearest_none();
    if (!is_wanted) return;
    party *all = &p->levels[0].party;
    all->points[all->count++] = i;
    p->points[i] = point;
    p->rounded[i] = zs_vec_rounded(point);
    p->margins[i] = (float)(p->tree->slack + 2.25 * zs_tree_error(p->tree, point));
    p->limits[i] = 0x1p120f;
}

SVNA_RARE void search_packet(packet *p) {
    level *levels = p->levels;
    const party *all = &levels[0].party;
    if (all->count == 1) p->results[all->points[0]] = zs_find_nearest(p->tree, p->points[all->points[0]]);
    if (all->count <= 1) return;
    open_node(p, 0, levels);
    for (int depth = 0; depth >= 0;) {
        level *l = &levels[depth];
        const int lane = next_lane(p, l);
        if (lane < 0) {
            depth--;
            continue;
        }
        party *who = &l[1].party;
        int members = 0;
        for (int i = 0; i < l->party.count; i++) {
            const int point = who->points[members] = l->party.points[i];
            members += l->squares[i][lane] <= p->limits[point];
        }
        who->count = members;
        const unsigned child = l->node->child[lane];
        if (child & ZS_LEAF_BIT)
            open_leaf(p, child ^ ZS_LEAF_BIT, who);
        else
            open_node(p, child, &levels[++depth]);
    }
    measure_notes(p);
}
