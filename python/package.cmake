# The Python package, with the library, the program and the headers inside it. A wheel is this component; a
# plain `cmake --install` leaves it out.
set(in_package COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY python/zerosieve DESTINATION . ${in_package} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY include/zerosieve svna DESTINATION zerosieve/include ${in_package})
install(TARGETS zerosieve DESTINATION zerosieve/lib ${in_package})
install(TARGETS zerosieve_program_installed DESTINATION zerosieve/bin ${in_package})
set_target_properties(zerosieve_program_installed PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")

# The major version of CUDA tells the package which of NVIDIA's wheels of NVRTC it can use.
if(ZS_HAVE_CUDA)
  file(CONFIGURE OUTPUT cuda-version CONTENT "${CUDAToolkit_VERSION_MAJOR}\n")
  install(FILES "${PROJECT_BINARY_DIR}/cuda-version" DESTINATION zerosieve/lib ${in_package})
endif()
