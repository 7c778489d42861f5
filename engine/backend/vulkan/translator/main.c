/* The program that translates a file of LLVM bitcode, and writes the library as C source.
 *
 * Usage: zs_translator BITCODE OUTPUT SYMBOL [raw] */
#include <llvm-c/BitReader.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <string.h>

#include "engine/backend/vulkan/translator/translator.h"

/* These passes leave scalar code whose loops have one entry each, which LLVM's usual pipelines do not
 * promise. None of them changes a floating-point result. instcombine is left out, since it joins loads from
 * different kinds of memory. The device's compiler does the rest. */
#define TIDY "instsimplify,simplifycfg"
#define SIMPLIFY "sroa,early-cse," TIDY ",loop(loop-unroll-full),sroa,early-cse<memssa>," TIDY
#define PASSES                                                                                               \
    "globaldce,cgscc(inline,function(" SIMPLIFY ")),globaldce,function(" SIMPLIFY ",gvn,dse,adce," TIDY ")"

static unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static void choose_inlining(LLVMModuleRef module) {
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        if (LLVMIsDeclaration(f)) continue;
        const bool is_static = LLVMGetLinkage(f) != LLVMExternalLinkage;
        LLVMRemoveEnumAttributeAtIndex(f, LLVMAttributeFunctionIndex, attribute_kind("noinline"));
        const unsigned kind = attribute_kind(is_static ? "alwaysinline" : "noinline");
        LLVMAddAttributeAtIndex(f, LLVMAttributeFunctionIndex,
                                LLVMCreateEnumAttribute(LLVMGetGlobalContext(), kind, 0));
    }
}

/* Clang copies some initialisers from variables of its own, which it does not always mark as constant. */
static void mark_initialisers(LLVMModuleRef module) {
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
        if (LLVMGetLinkage(global) == LLVMPrivateLinkage) LLVMSetGlobalConstant(global, true);
}

static LLVMModuleRef read_module(const char *path) {
    LLVMMemoryBufferRef bytes = NULL;
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bytes, &message) || LLVMParseBitcode2(bytes, &module))
        return NULL;
    choose_inlining(module);
    mark_initialisers(module);
    LLVMErrorRef error = LLVMRunPasses(module, PASSES, NULL, LLVMCreatePassBuilderOptions());
    if (error) (void)fprintf(stderr, "%s\n", LLVMGetErrorMessage(error));
    return error ? NULL : module;
}

static bool write_library(const zs_library *library, const char *path, const char *symbol) {
    zs_packed_library packed;
    FILE *file = zs_library_pack(library, &packed) == ZS_OK ? fopen(path, "w") : NULL;
    if (!file) return false;
    (void)fprintf(
        file,
        "#include \"engine/backend/vulkan/spirv/library.h\"\nconst zs_packed_library %s = {%u, %u, %u, \"",
        symbol, packed.words, packed.units, packed.names);
    for (size_t i = 0; i < packed.size; i++)
        (void)fprintf(file, "%s\\%o", i % 32 ? "" : "\"\n\"", (unsigned char)packed.bytes[i]);
    return (fprintf(file, "\", %zu};\n", packed.size) > 0) & (fclose(file) == 0);
}

int main(int argc, char **argv) {
    LLVMModuleRef module = argc >= 4 ? read_module(argv[1]) : NULL;
    if (!module) {
        (void)fprintf(stderr,
                      "usage: zs_translator BITCODE OUTPUT SYMBOL [raw], with bitcode that LLVM %d reads\n",
                      LLVM_VERSION_MAJOR);
        return 1;
    }
    if (getenv("ZS_TRANSLATOR_DUMP")) LLVMDumpModule(module);
    static zs_translator t;
    t.layout = LLVMGetModuleDataLayout(module);
    t.raw = argc > 4;
    t.boolean = zs_type_bool(&t.library);
    t.u32 = zs_type_uint(&t.library, 32);
    t.u64 = zs_type_uint(&t.library, 64);
    t.f32 = zs_type_float(&t.library, 32);
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        if (!LLVMIsDeclaration(f)) zs_translate_function(&t, f);
    if (write_library(&t.library, argv[2], argv[3])) return 0;
    (void)fprintf(stderr, "cannot write %s\n", argv[2]);
    (void)remove(argv[2]);
    return 1;
}
