# `cpack` makes one Debian package of all that is installed but zerosieve-mpi, which would make it need MPI.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
if(ZS_NATIVE) # a package must run on any machine
  file(WRITE "${PROJECT_BINARY_DIR}/CPackConfig.cmake"
       "message(FATAL_ERROR \"This build is for this machine only. Run scripts/build, and then cpack again.\")\n")
  return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};zerosieve;zerosieve;/")
if(NOT DEFINED CPACK_PACKAGE_CONTACT)
  set(CPACK_PACKAGE_CONTACT "The zerosieve authors")
endif()
set(CPACK_PACKAGE_DESCRIPTION "\
Given a function and a box, zerosieve finds every cell of a quadtree or octree
that may hold a zero, and meshes, plots, ray traces and measures what is left.
This package has the program, the C libraries and their headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also has ldconfig run
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3, libsdl2-2.0-0, libvulkan1, libpng-dev, libminizip-dev, libmpfr-dev, libunistring-dev, libraqm-dev, libexpat1-dev")
include(CPack)
