/* The input as a model, and as a constant; its first line also as a parameter of the rest. */
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    zs_read_options options = zs_default_read_options();
    try_model(data, size, &options);

    char *text = strndup(size ? (const char *)data : "", size);
    if (!text) return 0;
    double lo, hi;
    if (zs_constant_parse(text, &lo, &hi) != ZS_OK)
        require_clean_message();
    else if (!(lo <= hi))
        abort();

    const size_t line = strcspn(text, "\n");
    text[line] = 0;
    const char *const parameter = text;
    options.syntax = ZS_SYNTAX_FORMULA;
    options.parameters = &parameter;
    options.parameter_count = 1;
    if (line < size) try_model(data + line, size - line, &options);
    free(text);
    return 0;
}
