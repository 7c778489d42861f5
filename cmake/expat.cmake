# expat, for the XML of a 3MF file.
find_package(EXPAT QUIET)
if(NOT EXPAT_FOUND)
  message(FATAL_ERROR "zerosieve needs the headers of expat: install libexpat1-dev on Debian or Ubuntu, "
                      "expat-devel on Fedora, or expat from conda-forge")
endif()
