# minizip, for the ZIP archive of a 3MF file. zlib's minizip and minizip-ng both serve, and the first does not come
# with a CMake package.
find_path(MINIZIP_INCLUDE_DIR minizip/zip.h)
find_library(MINIZIP_LIBRARY minizip)
if(NOT MINIZIP_INCLUDE_DIR OR NOT MINIZIP_LIBRARY)
  message(FATAL_ERROR "zerosieve needs the headers of minizip: install libminizip-dev on Debian or Ubuntu, "
                      "minizip-ng-compat-devel on Fedora, or minizip from conda-forge")
endif()
if(NOT TARGET Minizip::Minizip)
  add_library(Minizip::Minizip INTERFACE IMPORTED)
  target_include_directories(Minizip::Minizip INTERFACE "${MINIZIP_INCLUDE_DIR}")
  target_link_libraries(Minizip::Minizip INTERFACE "${MINIZIP_LIBRARY}" ZLIB::ZLIB)
endif()
