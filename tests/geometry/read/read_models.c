/* Two models from the Fidget project, in the folder that ZS_SHARED_MODELS names. */
#include <unistd.h>

#include "tests/geometry/read/read.h"

int main(void) {
    static const struct {
        const char *file;
        int dimension;
        size_t lines;
    } models[] = {{"bear.vm", 3, 657}, {"prospero.vm", 2, 7866}};
    const char *folder = getenv("ZS_SHARED_MODELS");
    for (size_t i = 0; i < COUNT(models); i++) {
        char path[4096];
        (void)snprintf(path, sizeof path, "%s/%s", folder ? folder : "", models[i].file);
        if (!folder || access(path, R_OK) != 0) {
            printf("%s is not in ZS_SHARED_MODELS\n", models[i].file);
            return checks_failed ? 1 : TEST_SKIPPED;
        }
        zs_model *model;
        MUST(zs_model_load(&model, path, NULL));
        const size_t operations = zs_model_operations(model);
        CHECK(zs_model_dimension(model) == models[i].dimension, "%s", path);
        CHECK(operations > models[i].lines / 2 && operations < models[i].lines, "%s: %zu", path, operations);
        zs_model_destroy(model);
    }
    return test_result();
}
