# libunistring, which reads and writes UTF-8. It does not come with a CMake package.
find_path(UNISTRING_INCLUDE_DIR unistr.h)
find_library(UNISTRING_LIBRARY unistring)
if(NOT UNISTRING_INCLUDE_DIR OR NOT UNISTRING_LIBRARY)
  message(FATAL_ERROR "zerosieve needs the headers of libunistring: install libunistring-dev on Debian or Ubuntu, "
                      "libunistring-devel on Fedora, or libunistring from conda-forge")
endif()
if(NOT TARGET Unistring::Unistring)
  add_library(Unistring::Unistring INTERFACE IMPORTED)
  target_include_directories(Unistring::Unistring INTERFACE "${UNISTRING_INCLUDE_DIR}")
  target_link_libraries(Unistring::Unistring INTERFACE "${UNISTRING_LIBRARY}")
endif()
