zs_add_python_test(manual CUDA PACKAGE)
