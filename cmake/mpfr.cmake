# MPFR and GMP, for exact constants and for roots in high precision. Neither comes with a CMake package.
find_path(MPFR_INCLUDE_DIR mpfr.h)
find_library(MPFR_LIBRARY mpfr)
find_library(GMP_LIBRARY gmp)
if(NOT MPFR_INCLUDE_DIR OR NOT MPFR_LIBRARY OR NOT GMP_LIBRARY)
  message(FATAL_ERROR "zerosieve needs the headers of MPFR 4 and GMP: install libmpfr-dev on Debian or Ubuntu, "
                      "mpfr-devel on Fedora, or mpfr from conda-forge")
endif()
if(NOT TARGET MPFR::MPFR)
  add_library(MPFR::MPFR INTERFACE IMPORTED)
  target_include_directories(MPFR::MPFR INTERFACE "${MPFR_INCLUDE_DIR}")
  target_link_libraries(MPFR::MPFR INTERFACE "${MPFR_LIBRARY}" "${GMP_LIBRARY}")
endif()
