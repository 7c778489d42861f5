# Each demo is built as a user's program would be: plain C, against the shared library.
# tests/test_demos.py runs them and checks the files that they write.
foreach(demo hello_sphere quadtree_png octree_vtk direct_callback)
  add_executable(${demo} ${demo}.c)
  target_link_libraries(${demo} PRIVATE zerosieve)
endforeach()
target_link_libraries(direct_callback PRIVATE svna)
