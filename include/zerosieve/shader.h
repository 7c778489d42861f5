/* svna's operations and a model's enclosure in your own Vulkan shaders: see docs/spirv.md.
 *
 * A shader calls stub functions, and is compiled to SPIR-V as usual. Splicing then puts the real code in
 * their place. It needs no device, and is ZS_UNSUPPORTED in a build without Vulkan. */
#ifndef ZEROSIEVE_SHADER_H
#define ZEROSIEVE_SHADER_H

#include "zerosieve/model.h"

/* The GLSL source of all the stubs and their types, for a shader to include. */
ZS_API const char *zs_shader_stubs(void);

typedef struct zs_shader_options {
    uint32_t initialised;
    /* A promise that the device's fma rounds only once, as zs_device_info.fused_fma tells. The code is then
     * faster, but is not rigorous on a device that breaks the promise. */
    bool fused_fma;
} zs_shader_options;

static inline zs_shader_options zs_default_shader_options(void) {
    zs_shader_options options = {ZS_INITIALISED, false};
    return options;
}

/* A spliced SPIR-V module. */
typedef struct zs_shader zs_shader;

/* Splices `size` bytes of SPIR-V, which it borrows for the call. The model may be NULL if the shader calls no
 * stub of one. Its parameters keep their defaults, and one with data is ZS_UNSUPPORTED. Release *out with
 * zs_shader_destroy. */
ZS_API zs_status zs_shader_splice(zs_shader **out, const void *spirv, size_t size, const zs_model *model,
                                  const zs_shader_options *options);

/* The same from a file. */
ZS_API zs_status zs_shader_splice_file(zs_shader **out, const char *path, const zs_model *model,
                                       const zs_shader_options *options);
ZS_API void zs_shader_destroy(zs_shader *shader);

/* The module, and in *size its bytes, as VkShaderModuleCreateInfo takes them. The shader owns it. */
ZS_API const uint32_t *zs_shader_code(const zs_shader *shader, size_t *size);

/* Writes the module whole or not at all, and never over a file that it was made from. */
ZS_API zs_status zs_shader_write(const zs_shader *shader, const char *path);

#endif
