# Sharp features and simplifying.
zs_add_test(mesh_simplify mesh_simplify.c CUDA)
zs_add_test(mesh_sharp mesh_sharp.c CUDA)
zs_add_test(mesh_csg mesh_csg.c CUDA)
