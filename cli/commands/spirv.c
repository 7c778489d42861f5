/* zerosieve spirv */
#include <stdio.h>

#include "cli/command.h"
#include "cli/load.h"
#include "cli/messages.h"

typedef struct spirv_request {
    const char *into;
    bool stubs, fused_fma;
} spirv_request;

static zs_status set_into(request *r, const char *text) {
    ((spirv_request *)r->own)->into = text;
    return ZS_OK;
}

static zs_status set_stubs(request *r, const char *text) {
    (void)text;
    ((spirv_request *)r->own)->stubs = true;
    return ZS_OK;
}

static zs_status set_fused_fma(request *r, const char *text) {
    (void)text;
    ((spirv_request *)r->own)->fused_fma = true;
    return ZS_OK;
}

static zs_status set_output(request *r, const char *text) {
    r->output = text;
    return ZS_OK;
}

static const option spirv_options[] = {
    {"--stubs", NULL, NULL, FOR_SPIRV, "print the stubs, as GLSL for a shader to include", set_stubs},
    {"--into", NULL, "FILE", FOR_SPIRV, "the compiled shader whose stubs are to be replaced", set_into},
    {"--output", "-o", "FILE", FOR_SPIRV, "write the spliced shader to this file", set_output},
    {"--fused-fma", NULL, NULL, FOR_SPIRV, "faster code, only for a device whose fma is fused",
     set_fused_fma},
    {NULL, NULL, NULL, 0, NULL, NULL},
};

static zs_status run_spirv(const request *r) {
    const spirv_request *own = r->own;
    if (own->stubs) {
        if (own->into || own->fused_fma || r->output || r->model_count || r->parameter_count)
            return REFUSE("--stubs takes nothing else, as in zerosieve spirv --stubs > zerosieve.glsl");
        (void)fputs(zs_shader_stubs(), stdout);
        return ZS_OK;
    }
    if (!own->into)
        return REFUSE("no shader: give --into FILE.spv, or --stubs for the GLSL that it includes");
    if (!r->output) return REFUSE("no file to write: add -o FILE.spv");
    if (r->parameter_count && !r->model_count) return REFUSE("--param needs a MODEL");
    zs_model *model = NULL;
    if (r->model_count) TRY(load_only_model(&model, r));
    zs_shader_options options = zs_default_shader_options();
    options.fused_fma = own->fused_fma;
    zs_shader *shader = NULL;
    zs_status status = zs_shader_splice_file(&shader, own->into, model, &options);
    if (status == ZS_OK) status = zs_shader_write(shader, r->output);
    zs_shader_destroy(shader);
    zs_model_destroy(model);
    return status;
}

const command spirv_command = {
    "spirv",
    FOR_SPIRV,
    "[MODEL] --into FILE.spv -o FILE.spv [options]",
    "put rigorous arithmetic and a model into your own Vulkan shader",
    "A shader includes the GLSL that --stubs prints, calls the interval and affine\n"
    "operations or the model's enclosure there, and is compiled without optimisation.\n"
    "This command then replaces those stubs by the real code. It needs no device, and\n"
    "a MODEL only if the shader encloses one. The model may have no data.\n",
    "  zerosieve spirv --stubs > zerosieve.glsl\n"
    "  glslangValidator -V shader.comp -o shader.spv\n"
    "  zerosieve spirv part.zs --param r=2 --into shader.spv -o spliced.spv\n",
    .run = run_spirv,
    .options = spirv_options,
    .own_size = sizeof(spirv_request),
};
