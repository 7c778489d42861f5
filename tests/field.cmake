# Tests of sampled fields.

zs_add_test(field_enclosure field_enclosure.c LIBS MPFR::MPFR CUDA)
zs_add_test(field_models field_models.c CUDA)
zs_add_python_test(fields CUDA)
zs_add_python_test(fields_vtk)
