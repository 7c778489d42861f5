#include "cli/outputs.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/messages.h"
#include "cli/process.h"

zs_status check_distinct_outputs(const request *r, const zs_model *model) {
    if (process_follows()) return ZS_OK;
    const char **paths = calloc(r->frame_count + 3, sizeof *paths);
    if (!paths) return FAIL_MEMORY();
    size_t count = 0;
    for (; count < r->frame_count; count++) paths[count] = r->frames[count];
    if (r->output && !r->frame_count) paths[count++] = r->output;
    if (r->unresolved) paths[count++] = r->unresolved;
    struct stat about;
    if (fstat(STDOUT_FILENO, &about) == 0 && S_ISREG(about.st_mode)) paths[count++] = "/dev/stdout";
    const zs_status status = zs_check_distinct_outputs(model, paths, count);
    free((void *)paths);
    return status;
}
