/* What a zs_shader holds. */
#ifndef ZS_ENGINE_BACKEND_SHADER_H
#define ZS_ENGINE_BACKEND_SHADER_H

#include "base/os/inputs.h"
#include "zerosieve/shader.h"

struct zs_shader {
    uint32_t *words;
    size_t count;
    zs_input_files inputs;
};

/* Sets the shader's words, which the caller frees even on failure. The model may be NULL. */
zs_status zs_vulkan_splice(zs_shader *shader, const uint32_t *words, size_t count, const zs_model *model,
                           bool fused_fma);

#endif
