/* The passes on the CPU, in one precision. A thread takes a tile of pixels, and steps all its rays together,
 * so that the interpreter's lanes are full. */

typedef struct SV(tile) {
    SV(ray) rays[TILE_PIXELS];
    SV(segment) segments[TILE_PIXELS];
    SV(reading) readings[TILE_PIXELS];
    turn turns[TILE_PIXELS];
} SV(tile);

/* Whether the ray goes on, given what its last step came to. */
ZS_INLINE bool SV(goes_on)(SV(ray) * ray, const zs_pass *pass, unsigned outcome, zs_ray_tally *tally) {
    if (outcome == ZS_MARCHING) outcome = SV(ray_seek)(ray, pass, pass->tree.level);
    if (outcome == ZS_MARCHING) return true;
    SV(ray_finish)(ray, pass, outcome, tally);
    return false;
}

static MARCHER void SV(march_tile)(const work *w, rectangle r, int worker) {
    const zs_pass *pass = w->pass;
    SV(tile) *tile = (SV(tile) *)w->tiles + worker;
    zs_evaluator e = zs_cpu_evaluator(&w->job, worker);
    zs_ray_tally tally = {0};
    size_t count = 0;
    for (int y = r.top; y < r.bottom; y++)
        for (int x = r.left; x < r.right; x++) {
            SV(ray) *ray = &tile->rays[count];
            if (SV(ray_cast)(ray, pass, x, y, pass->tree.level) &&
                SV(goes_on)(ray, pass, ZS_MARCHING, &tally))
                tile->turns[count].item = (uint32_t)count, count++;
        }
    while (count) {
        for (size_t i = 0; i < count && pass->tree.regions.seed; i++)
            tile->turns[i].program = program_of(pass, tile->rays[tile->turns[i].item].walk.parent);
        sort_turns(pass, tile->turns, count);
        for (size_t i = 0; i < count; i++)
            tile->segments[i] = SV(next_segment)(&tile->rays[tile->turns[i].item]);
        for (size_t begin = 0, end; begin < count; begin = end) {
            end = take_program(&e, pass, tile->turns, begin, count);
            w->job.interpreter->read_segments(&e, &pass->frame, pass->slack, tile->segments + begin,
                                              end - begin, tile->readings + begin);
        }
        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            SV(ray) *ray = &tile->rays[tile->turns[i].item];
            if (SV(goes_on)(ray, pass, SV(ray_take)(ray, pass, &tile->readings[i]), &tally))
                tile->turns[left++] = tile->turns[i];
        }
        count = left;
    }
    __atomic_fetch_add(&pass->tally->steps, tally.steps, __ATOMIC_RELAXED);
    __atomic_fetch_add(&pass->tally->hits, tally.hits, __ATOMIC_RELAXED);
    __atomic_fetch_add(&pass->tally->exhausted, tally.exhausted, __ATOMIC_RELAXED);
    __atomic_fetch_add(&pass->tally->suspects, tally.suspects, __ATOMIC_RELAXED);
    __atomic_fetch_add(&pass->tally->touches, tally.touches, __ATOMIC_RELAXED);
}

static void SV(find_tile_normals)(const work *w, rectangle r, int worker) {
    const zs_pass *pass = w->pass;
    const zs_layer *layer = &pass->layer;
    zs_evaluator e = zs_cpu_evaluator(&w->job, worker);
    turn *turns = ((SV(tile) *)w->tiles)[worker].turns;
    size_t count = 0;
    for (int y = r.top; y < r.bottom; y++)
        for (uint32_t item = (uint32_t)(y * layer->width + r.left), x = (uint32_t)r.left;
             x < (uint32_t)r.right; x++, item++)
            if (layer->hits[item].outcome == ZS_HIT)
                turns[count++] =
                    (turn){pass->tree.regions.seed ? program_of(pass, layer->hits[item].parent) : NULL, item};
    sort_turns(pass, turns, count);
    for (size_t begin = 0, end; begin < count; begin = end) {
        enum { RUN = 256 };
        end = take_program(&e, pass, turns, begin, count - begin < RUN ? count : begin + RUN);
        double directions[RUN][3], point[3];
        SV(real) columns[3][RUN];
        for (size_t i = 0; i < end - begin; i++) {
            const int item = (int)turns[begin + i].item;
            zs_pixel_direction(&pass->view, layer->left + item % layer->width,
                               layer->top + item / layer->width, directions[i]);
            zs_normal_place(pass, directions[i], layer->hits[item].depth, point);
            for (int k = 0; k < 3; k++) columns[k][i] = (SV(real))point[k];
        }
        w->job.interpreter->gradients(&e, (void *const[3]){columns[0], columns[1], columns[2]}, end - begin,
                                      pass->point_error);
        for (size_t i = 0; i < end - begin; i++) {
            const int item = (int)turns[begin + i].item;
            zs_set_normal(pass, item % layer->width, item / layer->width, directions[i],
                          (const double[3]){columns[0][i], columns[1][i], columns[2][i]});
        }
    }
}
