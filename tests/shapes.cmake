# The shape library, and the models that are shipped.
zs_add_test(shapes_values shapes_values.c)
zs_add_test(shapes_polygon shapes_polygon.c)
zs_add_test(shapes_calls shapes_calls.c CUDA)
zs_add_test(shapes_reading shapes_reading.c)
zs_add_test(shapes_meshes shapes_meshes.c CUDA)
target_compile_definitions(test_shapes_meshes PRIVATE MODELS="${PROJECT_SOURCE_DIR}/demos/models")
