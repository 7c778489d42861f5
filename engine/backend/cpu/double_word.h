/* The CPU back end in double words. */
#ifndef ZS_ENGINE_BACKEND_CPU_DOUBLE_WORD_H
#define ZS_ENGINE_BACKEND_CPU_DOUBLE_WORD_H

#include "engine/backend/cpu/cpu.h"

/* The operations classify and enclose of zs_backend_ops, whichever has its outputs not NULL. */
zs_status zs_cpu_run_words(zs_backend *backend, const zs_instruction_set *set, const zs_batch *batch,
                           bool keep_faces, uint8_t *active, uint8_t *inside, zs_enclosure *enclosures);

#endif
