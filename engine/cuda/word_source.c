/* The source of a kernel in double words. It interprets the tape, and holds only the operations that are on
 * it. */
#include <stdlib.h>

#include "base/error.h"
#include "base/text.h"
#include "engine/cuda/source.h"

const zs_kernel_file zs_words_file = {"engine/cuda/kernels/words.cu", NULL, 1, ZS_IN_DOUBLE_WORDS};

/* Each thread keeps them in local memory, at up to 120 bytes each. */
enum { MOST_SLOTS = 1024 };

static void list_operations(zs_text *text, const zs_tape *tape) {
    bool has[ZS_OP_SAMPLE + 1] = {false};
    for (uint32_t i = 0; i < tape->length; i++) has[tape->code[i].op] = true;
    zs_text_append(text, "#define ZS_HAS_OP(op) (0");
    for (int op = 0; op <= ZS_OP_SAMPLE; op++)
        if (has[op]) zs_text_append(text, " || (op) == %d", op);
    zs_text_append(text, ")\n");
}

zs_status zs_word_source_generate(const zs_backend *backend, const zs_kernel_file *file, zs_method method,
                                  char **source) {
    *source = NULL;
    if (file->inputs != ZS_IN_DOUBLE_WORDS)
        return ZS_FAIL(ZS_UNSUPPORTED, "this work is not supported in double words");
    const uint32_t slots = zs_interpreter_slots(backend, method);
    if (slots > MOST_SLOTS)
        return ZS_FAIL(ZS_LIMIT,
                       "the model keeps more than %d double words alive at once, which the GPU has no room "
                       "for; use the CPU",
                       MOST_SLOTS);
    const int bits = method.precision == ZS_PRECISION_F32X2 ? 32 : 64;
    const bool intervals = method.kind == ZS_KIND_INTERVAL;
    const char *kind = intervals ? "interval" : "af1";
    zs_text text = {0};
    /* Ignoring rounding would defeat their purpose. */
    zs_text_append(&text, "#define SVNA_ROUNDING %s\n",
                   method.rounding == ZS_ROUNDING_EMULATED ? "SVNA_EMULATED" : "SVNA_NATIVE");
    zs_text_append(&text, "#define SVNA_ONLY_BITS %d\n#define SVNA_SHARE_CODE\n#include \"svna/words.h\"\n",
                   bits);
    zs_text_append(&text, "#define SVNA_BITS %d\n#define SV(name) svna_f%d_##name\n", bits, bits);
    zs_text_append(&text, "#define SW(name) svna_f%dx2_##name\n#define SK(name) SW(%s_##name)\n", bits, kind);
    zs_text_append(&text, "#define ZS_NUMBER SW(%s)\n#define ZS_PART(x) (x)%s\n", kind,
                   intervals ? ".bounds" : "");
    zs_text_append(&text, "#define ZS_DIMENSION %d\n#define ZS_SLOTS %u\n", backend->dimension, slots);
    list_operations(&text, &backend->model->tape);
    zs_text_append(&text, "#include \"%s\"\n", file->name);
    if (text.failed) {
        free(text.data);
        return ZS_FAIL_MEMORY();
    }
    *source = text.data;
    return ZS_OK;
}
