add_executable(zerosieve_program
  arguments.c bench.c bound.c cells.c contour.c decimal.c find_box.c help.c json.c load.c main.c measure.c mesh.c messages.c
  options.c report.c roots.c scenes.c timing.c)
target_link_libraries(zerosieve_program PRIVATE zerosieve_static)
set_target_properties(zerosieve_program PROPERTIES OUTPUT_NAME zerosieve
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

set(scenes sphere torus quartic tangle gyroid curve)
list(TRANSFORM scenes REPLACE ".+" "demos/scenes/\\0.zs")
zs_embed(zerosieve_program scene_files ${scenes})
