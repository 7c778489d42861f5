zs_add_test(field_enclosure CUDA)
zs_add_test(field_models CUDA PARTS 4)
zs_add_python_test(fields CUDA)
zs_add_python_test(fields_vtk)
