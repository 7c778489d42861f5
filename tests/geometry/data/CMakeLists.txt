zs_add_test(field_enclosure CUDA)
zs_add_test(field_models CUDA)
zs_add_python_test(fields CUDA)
zs_add_python_test(fields_vtk)
