/* Passes messages between the ranks of a team, through the caller's callbacks. */
#include <string.h>

#include "base/error.h"
#include "engine/partition/division.h"

zs_status zs_team_adopt(zs_engine *engine) {
    zs_team *team = &engine->team;
    *team = zs_default_team();
    if (!engine->options.team) return ZS_OK;
    ZS_TAKE_OPTIONS(team, engine->options.team, zs_team);
    if (team->member < 0 || team->member >= team->members)
        return ZS_FAIL(ZS_BAD_INPUT, "a team of %d has no member %d", team->members, team->member);
    if (team->neighbours < 1 || team->neighbours > team->members)
        return ZS_FAIL(ZS_BAD_INPUT, "a team of %d cannot have %d members on one machine", team->members,
                       team->neighbours);
    if (team->members > 1 && (!team->send || !team->receive))
        return ZS_FAIL(ZS_BAD_INPUT, "a team needs both its callbacks");
    engine->options.team = team;
    engine->options.flags |= ZS_IN_PIECES;
    return ZS_OK;
}

zs_status zs_team_send(const zs_engine *engine, int to, const void *bytes, size_t size) {
    if (!size || engine->team.send(to, bytes, size, engine->team.user)) return ZS_OK;
    return ZS_FAIL(ZS_IO_ERROR, "sending to member %d of the team failed", to);
}

zs_status zs_team_receive(const zs_engine *engine, int from, void *bytes, size_t size) {
    if (!size || engine->team.receive(from, bytes, size, engine->team.user)) return ZS_OK;
    return ZS_FAIL(ZS_IO_ERROR, "receiving from member %d of the team failed", from);
}

zs_status zs_team_broadcast(const zs_engine *engine, void *bytes, size_t size) {
    if (engine->team.member) return zs_team_receive(engine, 0, bytes, size);
    for (int to = 1; to < engine->team.members; to++) ZS_TRY(zs_team_send(engine, to, bytes, size));
    return ZS_OK;
}

static void mix_in(uint64_t *sum, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    *sum = zs_cell_mix(*sum ^ bits);
}

zs_status zs_team_check_same_job(const zs_engine *engine, int level) {
    if (engine->team.members == 1) return ZS_OK;
    const zs_backend *backend = engine->backend;
    const zs_tape *tape = &backend->model->tape;
    const zs_options *o = &engine->options;
    uint64_t own =
        (uint64_t)level << 32 | (uint64_t)o->forms << 16 | (uint64_t)o->rounding << 8 | o->precision;
    for (const zs_instruction *s = tape->code; s && s < tape->code + tape->length; s++) {
        mix_in(&own, s->op + 256.0 * s->integer);
        mix_in(&own, s->in[0] + 0x1p26 * s->in[1]);
        mix_in(&own, s->in[2]);
    }
    for (uint32_t i = 0; i < tape->constant_count; i++) mix_in(&own, backend->constants64[i].lo);
    for (int k = 0; k < engine->grid.dimension; k++) {
        mix_in(&own, engine->grid.lo[k].lo);
        mix_in(&own, engine->grid.root[k].lo);
    }
    uint64_t first = own;
    ZS_TRY(zs_team_broadcast(engine, &first, sizeof first));
    if (first == own) return ZS_OK;
    return ZS_FAIL(ZS_BAD_INPUT, "member %d of the team has another model, box or options than member 0",
                   engine->team.member);
}
