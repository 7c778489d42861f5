/* The input as a .vm file. */
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    zs_read_options options = zs_default_read_options();
    options.syntax = ZS_SYNTAX_VM;
    try_model(data, size, &options);
    return 0;
}
