/* precompile_kernels OUTPUT.c [ARCHITECTURE...] writes the table of engine/backend/cuda/precompiled.h. The
 * build runs it. Without NVRTC the table is empty. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "engine/backend/codegen/source.h"

/* What the default options ask for, on a tape of common operations. */
static const struct {
    const zs_kernel_file *file;
    int dimension;
    zs_method method;
} wanted[] = {
    {&zs_portable_files[ZS_KERNEL_read_leaves],
     3,
     {ZS_KIND_AF1, ZS_PRECISION_F32, ZS_ROUNDING_NATIVE, false, 1}},
    {&zs_walk_file, 3, {ZS_KIND_AF1, ZS_PRECISION_F32, ZS_ROUNDING_NATIVE, false, 1}},
    {&zs_march_tree_file, 3, {ZS_KIND_AF1, ZS_PRECISION_F32, ZS_ROUNDING_NATIVE, false, 1}},
    {&zs_portable_files[ZS_KERNEL_find_normals],
     3,
     {ZS_KIND_SLOPE, ZS_PRECISION_F32, ZS_ROUNDING_EMULATED, false, 1}},
    {&zs_prune_file, 3, {ZS_KIND_INTERVAL, ZS_PRECISION_F32, ZS_ROUNDING_EMULATED, false, 1}},
    {&zs_sparse_file, 2, {ZS_KIND_AF1, ZS_PRECISION_F32, ZS_ROUNDING_NATIVE, false, 1}},
    {&zs_sparse_file, 3, {ZS_KIND_AF1, ZS_PRECISION_F32, ZS_ROUNDING_NATIVE, false, 1}},
    {&zs_portable_files[ZS_KERNEL_sign_corners],
     3,
     {ZS_KIND_INTERVAL, ZS_PRECISION_F32, ZS_ROUNDING_NATIVE, false, 1}},
    {&zs_portable_files[ZS_KERNEL_settle_corners],
     3,
     {ZS_KIND_INTERVAL, ZS_PRECISION_F64, ZS_ROUNDING_NATIVE, false, 1}},
    {&zs_interpolate_file, 3, {ZS_KIND_VALUE, ZS_PRECISION_F32, ZS_ROUNDING_EMULATED, false, 1}},
    {&zs_portable_files[ZS_KERNEL_search_vertices],
     3,
     {ZS_KIND_VALUE, ZS_PRECISION_F32, ZS_ROUNDING_EMULATED, false, 1}},
    {&zs_portable_files[ZS_KERNEL_vertex_normals],
     3,
     {ZS_KIND_SLOPE, ZS_PRECISION_F32, ZS_ROUNDING_EMULATED, false, 1}},
    {&zs_portable_files[ZS_KERNEL_prove_blocks],
     3,
     {ZS_KIND_SLOPES, ZS_PRECISION_F32, ZS_ROUNDING_NATIVE, false, 1}},
    {&zs_portable_files[ZS_KERNEL_find_strays],
     3,
     {ZS_KIND_VALUE, ZS_PRECISION_F64, ZS_ROUNDING_EMULATED, false, 1}},
    {&zs_portable_files[ZS_KERNEL_sum_fills],
     3,
     {ZS_KIND_AF1, ZS_PRECISION_F32, ZS_ROUNDING_NATIVE, false, 1}},
};

/* As an array that is aligned for a cubin, and ends in a zero. */
static void write_bytes(FILE *out, const char *data, size_t size) {
    (void)fputs("(const unsigned long long[]){", out);
    for (size_t at = 0; at <= size; at += 8) {
        unsigned long long word = 0;
        memcpy(&word, data + at, size - at < 8 ? size - at : 8);
        (void)fprintf(out, "%#llx,%s", word, at % 64 == 56 ? "\n" : "");
    }
    (void)fputs("}", out);
}

static zs_status write_row(FILE *out, size_t row, int architecture) {
    zs_model model = {.tape.common = true};
    const zs_backend backend = {.model = &model, .dimension = wanted[row].dimension};
    char *source = NULL;
    ZS_TRY(
        zs_source_generate(&backend, wanted[row].file, wanted[row].method, ZS_LAYOUT_INTERPRETED, &source));
    zs_kernel_image image;
    const zs_status status = zs_source_compile(source, wanted[row].file, architecture, &image);
    if (status == ZS_OK) {
        (void)fputs("{(const char *)", out), write_bytes(out, source, strlen(source));
        (void)fprintf(out, ", %d, ", architecture), write_bytes(out, image.data, image.size);
        (void)fputs("},\n", out);
    }
    free(source), free(image.data);
    return status == ZS_NO_DEVICE ? ZS_OK : status;
}

int main(int argc, char **argv) {
    FILE *out = argc > 1 ? fopen(argv[1], "w") : NULL;
    if (!out) return perror("precompile_kernels: cannot write the table"), 1;
    (void)fputs("#include \"engine/backend/cuda/precompiled.h\"\nconst zs_precompiled_kernel "
                "zs_precompiled_kernels[] = {\n",
                out);
    zs_status status = ZS_OK;
    for (int i = 2; i < argc; i++)
        for (size_t row = 0; row < sizeof wanted / sizeof *wanted && status == ZS_OK; row++)
            status = write_row(out, row, (int)strtol(argv[i], NULL, 10));
    (void)fputs("{0}};\n", out);
    if (fclose(out) == 0 && status == ZS_OK) return 0;
    (void)fprintf(stderr, "precompile_kernels: %s\n",
                  status == ZS_OK ? "cannot write the table" : zs_error_message());
    (void)remove(argv[1]);
    return 1;
}
