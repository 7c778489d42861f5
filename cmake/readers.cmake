# The libraries behind `text`, SVG and 3MF files. FreeType reads fonts, Raqm lays out a line of text with HarfBuzz
# and FriBidi, and Expat parses XML. Raqm does not come with a CMake package.
find_package(Freetype QUIET)
find_package(EXPAT QUIET)
find_path(RAQM_INCLUDE_DIR raqm.h)
find_library(RAQM_LIBRARY raqm)
if(NOT FREETYPE_FOUND OR NOT EXPAT_FOUND OR NOT RAQM_INCLUDE_DIR OR NOT RAQM_LIBRARY)
  message(FATAL_ERROR "zerosieve needs the headers of Raqm, FreeType and Expat: install libraqm-dev, libfreetype-dev and "
                      "libexpat1-dev on Debian or Ubuntu, libraqm-devel, freetype-devel and expat-devel on Fedora, or "
                      "libraqm, freetype and expat from conda-forge")
endif()
set(ZS_READER_LIBRARIES "${RAQM_LIBRARY}" ${FREETYPE_LIBRARIES} ${EXPAT_LIBRARIES})

# Only these files see their headers.
set(folders ${RAQM_INCLUDE_DIR} ${FREETYPE_INCLUDE_DIRS} ${EXPAT_INCLUDE_DIRS})
list(REMOVE_ITEM folders ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
list(TRANSFORM folders PREPEND -isystem)
set_source_files_properties(geometry/read/outlines/text.c geometry/read/outlines/svg_tree.c
                            geometry/read/meshes/xml.c PROPERTIES COMPILE_OPTIONS "${folders}")
