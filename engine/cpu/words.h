/* The CPU back end in double words. */
#ifndef ZS_ENGINE_CPU_WORDS_H
#define ZS_ENGINE_CPU_WORDS_H

#include "engine/cpu/cpu.h"

/* Encloses f on each child of a parent. It reads the evaluator's program, constants, dimension and slots. */
typedef void zs_word_interpreter(const zs_evaluator *e, const zs_frame *frame, zs_kind kind, zs_cell parent,
                                 zs_enclosure *children);

/* The operations classify and enclose of zs_backend_ops, whichever has its outputs not NULL. */
zs_status zs_cpu_run_words(zs_backend *backend, const zs_instruction_set *set, const zs_batch *batch,
                           bool keep_faces, uint8_t *active, uint8_t *inside, zs_enclosure *enclosures);

#endif
