/* The public calls on shaders. vulkan/splice/ does the splicing. */
#include "engine/backend/shader.h"

#include <string.h>

#include "base/fpenv.h"
#include "base/os/output_file.h"
#include "engine/backend/portable.h"
#include "geometry/model.h"
#include "geometry/read/file_error.h"
#include "geometry/read/readers.h"

#ifndef ZS_HAVE_VULKAN
zs_status zs_vulkan_splice(ZS_UNUSED zs_shader *shader, ZS_UNUSED const uint32_t *words,
                           ZS_UNUSED size_t count, ZS_UNUSED const zs_model *model,
                           ZS_UNUSED bool fused_fma) {
    return ZS_FAIL(ZS_UNSUPPORTED, "cannot splice a shader: this zerosieve was built without Vulkan");
}
#endif

static zs_status splice(zs_shader *shader, const void *spirv, size_t size, const zs_model *model,
                        const zs_shader_options *given) {
    zs_shader_options options = zs_default_shader_options();
    ZS_TAKE_OPTIONS(&options, given, zs_shader_options);
    if (size > ZS_MAX_TEXT)
        return ZS_FAIL(ZS_LIMIT, "a shader may have at most %zu MiB", (size_t)ZS_MAX_TEXT >> 20);
    if (model && model->direct)
        return ZS_FAIL(ZS_UNSUPPORTED, "a direct callback cannot be spliced into a shader");
    if (model) ZS_TRY(zs_input_files_merge(&shader->inputs, &model->inputs));
    /* The copy is aligned. A last word that is incomplete becomes 0, which is a malformed instruction. */
    const size_t count = (size + 3) / 4;
    uint32_t *words = calloc(count + 1, sizeof *words);
    if (!words) return ZS_FAIL_MEMORY();
    if (size >= sizeof *words) memcpy(words, spirv, size / 4 * 4);
    /* The shader is to get f's own values, which the tape of a nonstrict model does not give. */
    zs_model *plain = NULL;
    zs_status status = model && model->is_nonstrict ? zs_model_as_written(&plain, model) : ZS_OK;
    if (status == ZS_OK)
        status = zs_vulkan_splice(shader, words, count, plain ? plain : model, options.fused_fma);
    zs_model_destroy(plain);
    free(words);
    return status;
}

static zs_status finish(zs_shader **out, zs_status status) {
    if (status == ZS_OK) return ZS_OK;
    zs_shader_destroy(*out);
    *out = NULL;
    return status;
}

zs_status zs_shader_splice(zs_shader **out, const void *spirv, size_t size, const zs_model *model,
                           const zs_shader_options *options) {
    if (out) *out = NULL;
    if (!out || (!spirv && size)) return ZS_FAIL(ZS_BAD_INPUT, "zs_shader_splice: out or spirv is NULL");
    ZS_FPENV_SCOPE;
    *out = calloc(1, sizeof **out);
    return finish(out, *out ? splice(*out, spirv, size, model, options) : ZS_FAIL_MEMORY());
}

zs_status zs_shader_splice_file(zs_shader **out, const char *path, const zs_model *model,
                                const zs_shader_options *options) {
    if (out) *out = NULL;
    if (!out || !path) return ZS_FAIL(ZS_BAD_INPUT, "zs_shader_splice_file: out or path is NULL");
    FILE *file = fopen(path, "rbe");
    if (!file) return zs_file_error(path, errno, ZS_BAD_INPUT);
    char *bytes = NULL;
    size_t size = 0;
    zs_status status = zs_read_stream(file, path, &bytes, &size);
    (void)fclose(file);
    if (status == ZS_OK && (status = zs_shader_splice(out, bytes, size, model, options)) == ZS_BAD_INPUT)
        zs_error_set("%s: %s", path, zs_error_message());
    free(bytes);
    return finish(out, status == ZS_OK ? zs_input_files_add(&(*out)->inputs, path) : status);
}

void zs_shader_destroy(zs_shader *shader) {
    if (!shader) return;
    zs_input_files_release(&shader->inputs);
    free(shader->words);
    free(shader);
}

const uint32_t *zs_shader_code(const zs_shader *shader, size_t *size) {
    if (size) *size = shader ? shader->count * sizeof *shader->words : 0;
    return shader ? shader->words : NULL;
}

zs_status zs_shader_write(const zs_shader *shader, const char *path) {
    if (!shader || !path) return ZS_FAIL(ZS_BAD_INPUT, "zs_shader_write: the shader or the path is NULL");
    zs_output *file = NULL;
    ZS_TRY(zs_output_open(&file, path, &shader->inputs));
    zs_output_bytes(file, shader->words, shader->count * sizeof *shader->words);
    return zs_output_finish(file, ZS_OK);
}
