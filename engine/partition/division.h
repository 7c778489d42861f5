/* Work in pieces: a Morton range of subtrees at a time, each from the root, and shared among a team if there
 * is one. These need ZS_FPENV_SCOPE and ZS_BACKEND_SCOPE. */
#ifndef ZS_ENGINE_PARTITION_DIVISION_H
#define ZS_ENGINE_PARTITION_DIVISION_H

#include "engine/engine.h"

enum { ZS_PARCEL_PARTS = 5 };

/* What a piece came to, in host memory. */
typedef struct zs_parcel {
    zs_level_stats stats[ZS_LEVELS]; /* of its own cells */
    uint64_t sizes[ZS_PARCEL_PARTS];
    const void *parts[ZS_PARCEL_PARTS];
} zs_parcel;

typedef struct zs_division {
    zs_engine *engine;
    int level;            /* of the work */
    zs_rounding rounding; /* and `widens`, as for its descents */
    bool widens;
    int halo;          /* how many levels above the last the pieces keep their neighbours; 0 for none */
    double cell_bytes; /* roughly, the memory that the work takes for a cell of its level */

    /* The parcel starts as zeros, and may borrow what it likes until `release`, which follows a failure too.
     */
    zs_status (*make)(void *context, const zs_subtrees *only, zs_parcel *parcel);
    void (*release)(void *context);
    /* On member 0, for each piece in Morton order. */
    zs_status (*take)(void *context, const zs_parcel *parcel);
    void *context;

    /* The sums over all pieces, on all members. A time is that of the member that took the longest. */
    zs_level_stats stats[ZS_LEVELS];
} zs_division;

zs_status zs_divide(zs_division *division);

/* Copies a finished descent's figures into its parcel. */
void zs_parcel_take_stats(zs_parcel *parcel, const zs_descent *descent);

/* Work is first tried whole, unless there is a team. Between these two calls a descent gives up early if its
 * last level would not fit. The second says whether the work is now to be done in pieces. */
bool zs_whole_begin(zs_engine *engine, double cell_bytes);
bool zs_whole_end(zs_engine *engine, zs_status status);

/* ---- team.c ---- */

/* Copies the caller's team into the engine, which is otherwise a team of one. */
zs_status zs_team_adopt(zs_engine *engine);

zs_status zs_team_send(const zs_engine *engine, int to, const void *bytes, size_t size);
zs_status zs_team_receive(const zs_engine *engine, int from, void *bytes, size_t size);

/* From member 0 to all. */
zs_status zs_team_tell(const zs_engine *engine, void *bytes, size_t size);

/* ZS_BAD_INPUT on a member whose model, box or choices are not member 0's. */
zs_status zs_team_agree(const zs_engine *engine, int level);

/* ---- count.c ---- */

/* Leaves the engine at that level with its figures and its digest, and no list. */
zs_status zs_count_in_pieces(zs_engine *engine, int level);

/* Makes the list again. */
zs_status zs_visit_in_pieces(zs_engine *engine, zs_list list, zs_cell_visitor visit, void *user);

#endif
