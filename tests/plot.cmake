# Tests of plots.

zs_add_test(plot_cases plot_cases.c CUDA)
zs_add_test(plot_api plot_api.c CUDA)
zs_add_test(plot_random plot_random.c LIBS MPFR::MPFR)
zs_add_test(plot_ticks plot_ticks.c)
zs_add_python_test(cli_plot)
set_property(TEST cli_plot APPEND PROPERTY ENVIRONMENT "ZS_HAVE_FONT=${ZS_HAVE_FONT}")
