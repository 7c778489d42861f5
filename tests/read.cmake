# The formula and .vm readers.
zs_add_test(read_numbers read_numbers.c LIBS MPFR::MPFR)
zs_add_test(read_formulas read_formulas.c)
zs_add_test(read_errors read_errors.c)
zs_add_test(read_declarations read_declarations.c)
zs_add_test(read_vm read_vm.c)
zs_add_test(read_files read_files.c)
zs_add_test(read_limits read_limits.c)
zs_add_test(read_damage read_damage.c LIBS -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc)
zs_add_test(read_models read_models.c)

# Built in every configuration so that they keep compiling; fuzz/run links them with libFuzzer.
add_library(fuzz_targets OBJECT fuzz/formula.c fuzz/vm.c fuzz/vtk.c)
target_link_libraries(fuzz_targets PRIVATE zs_settings)
