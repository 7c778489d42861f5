# Sharp features and simplifying.
zs_add_test(mesh_simplify mesh_simplify.c CUDA)
