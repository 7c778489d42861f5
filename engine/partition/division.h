/* Runs work in pieces, one chunk (a Morton range of subtrees) at a time, and shares the chunks among a team
 * if there is one. These functions need ZS_FPENV_SCOPE and ZS_BACKEND_SCOPE. */
#ifndef ZS_ENGINE_PARTITION_DIVISION_H
#define ZS_ENGINE_PARTITION_DIVISION_H

#include "engine/engine.h"

enum { ZS_CHUNK_PARTS = 5 };

/* The result of one chunk, in host memory. */
typedef struct zs_chunk {
    zs_level_stats stats[ZS_LEVELS]; /* These count only the cells that the chunk owns. */
    uint64_t sizes[ZS_CHUNK_PARTS];  /* The size of each part in bytes. */
    const void *parts[ZS_CHUNK_PARTS];
} zs_chunk;

typedef struct zs_division {
    zs_engine *engine;
    int level;            /* The last level of the work. */
    zs_rounding rounding; /* This and allow_double_word must match the descents that `make` runs. */
    bool allow_double_word;
    int halo;          /* Chunks include their neighbours this many levels above the last; 0 for no halo. */
    double cell_bytes; /* The approximate memory needed per cell of the last level. */

    /* Fills in a zeroed chunk. Its parts must last until `release`, which is called even on failure. */
    zs_status (*make)(void *context, const zs_subtrees *only, zs_chunk *chunk);
    void (*release)(void *context);
    /* Receives each chunk on rank 0, in Morton order. */
    zs_status (*take)(void *context, const zs_chunk *chunk);
    void *context;

    /* Output: the sums over all chunks, on every rank. Each time is that of the slowest rank. */
    zs_level_stats stats[ZS_LEVELS];
} zs_division;

zs_status zs_divide(zs_division *division);

/* Copies a finished descent's statistics into its chunk. */
void zs_chunk_set_stats(zs_chunk *chunk, const zs_descent *descent);

/* zs_whole_begin returns whether to try the work undivided, which a team never does. Until zs_whole_end, a
 * descent stops early if its last level would not fit. zs_whole_end returns whether to run in pieces. */
bool zs_whole_begin(zs_engine *engine, double cell_bytes);
bool zs_whole_end(zs_engine *engine, zs_status status);

/* ---- team.c ---- */

/* Validates the team in the options and copies it into the engine. The default is a team of one. */
zs_status zs_team_adopt(zs_engine *engine);

zs_status zs_team_send(const zs_engine *engine, int to, const void *bytes, size_t size);
zs_status zs_team_receive(const zs_engine *engine, int from, void *bytes, size_t size);

/* Sends the bytes from rank 0 to every other rank. */
zs_status zs_team_broadcast(const zs_engine *engine, void *bytes, size_t size);

/* Returns ZS_BAD_INPUT on a rank whose model, box or options differ from those of rank 0. */
zs_status zs_team_check_same_job(const zs_engine *engine, int level);

/* ---- count.c ---- */

/* Leaves the engine at that level with statistics and a digest, but no list. */
zs_status zs_count_in_pieces(zs_engine *engine, int level);

/* Recomputes the list of such a level chunk by chunk, and passes it to the visitor. */
zs_status zs_visit_in_pieces(zs_engine *engine, zs_list list, zs_cell_visitor visit, void *user);

#endif
