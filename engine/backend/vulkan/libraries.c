/* The libraries that the build translates from kernels/. It lists them in ZS_SPIRV_ROWS. */
#include <pthread.h>
#include <string.h>

#include "engine/backend/vulkan/code.h"

#define X(name) extern const zs_packed_library zs_spirv_##name;
ZS_SPIRV_ROWS
#undef X

#define X(name) {#name, &zs_spirv_##name, {.failed = false}},
static struct row {
    const char *name;
    const zs_packed_library *packed;
    zs_library library;
} rows[] = {ZS_SPIRV_ROWS};
#undef X

zs_status zs_library_get(const char *name, const zs_library **library) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    for (struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++) {
        if (strcmp(row->name, name) != 0) continue;
        (void)pthread_mutex_lock(&lock);
        const zs_status status =
            row->library.units.count ? ZS_OK : zs_library_unpack(&row->library, row->packed);
        if (status != ZS_OK) zs_library_release(&row->library);
        (void)pthread_mutex_unlock(&lock);
        *library = &row->library;
        return status;
    }
    return ZS_FAIL(ZS_UNSUPPORTED, "Vulkan has no code for %s", name);
}
