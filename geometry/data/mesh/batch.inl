/* The host's methods: the two steps of body.inl, of which the first is taken for all boxes or points
 * together. Include this once for each precision, after the body and packet.inl. */

SVNA_INLINE void SV(search_boxes)(packet *p, const void *block, int count, const SV(real) * boxes) {
    start_packet(p, block);
    for (int i = 0; i < count; i++, boxes += 6) {
        zs_vec half;
        const zs_vec centre = SV(mesh_centre)(block, boxes, boxes + 3, &half);
        add_point(p, i, centre, zs_is_within_reach(centre, half));
    }
    search_packet(p);
}

ZS_METHOD SV(patches)(const void *block, int count, const SV(real) * boxes, int wants_slopes,
                      SV(patch) * out) {
    packet p;
    SV(search_boxes)(&p, block, count, boxes);
    for (int i = 0; i < count; i++, boxes += 6)
        out[i] = SV(mesh_patch_from)(block, boxes, boxes + 3, &p.results[i], wants_slopes);
}

ZS_METHOD SV(all_partials)(const void *block, int count, const SV(real) * boxes, unsigned axes,
                           SV(partials) * out) {
    packet p;
    SV(search_boxes)(&p, block, count, boxes);
    for (int i = 0; i < count; i++, boxes += 6)
        out[i] = SV(mesh_partials_from)(block, boxes, boxes + 3, &p.results[i], axes);
}

ZS_METHOD SV(values)(const void *block, int count, const SV(real) * points, SV(real) * out,
                     SV(real) * gradients) {
    packet p;
    start_packet(&p, block);
    for (size_t i = 0; i < (size_t)count; i++) {
        const zs_vec local = SV(mesh_local)(block, points + 3 * i);
        add_point(&p, (int)i, local, zs_vec_size(local) < ZS_REMOTE);
    }
    search_packet(&p);
    for (size_t i = 0; i < (size_t)count; i++)
        out[i] = SV(mesh_at_from)(block, points + 3 * i, &p.results[i], gradients ? gradients + 3 * i : NULL);
}
