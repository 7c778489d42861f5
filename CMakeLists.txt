cmake_minimum_required(VERSION 3.22)
project(zerosieve VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Meshes, plots and pictures of implicit functions, with no zero missed")

set(ZS_CUDA AUTO CACHE STRING "Build the CUDA back end: ON, OFF, or AUTO for where a toolkit is found")
set(ZS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
option(ZS_STOCK_KERNELS "Compile the GPU's interpreters now, and not when they are first used" ON)
option(ZS_AVX "On x86, also build the interpreters for AVX2 and AVX-512" ON)
option(ZS_NATIVE "Build only for the processor and the GPU of this machine" OFF)
option(ZS_WERROR "Treat warnings as errors" OFF)
option(ZS_TESTS "Build the tests and demos" ${PROJECT_IS_TOP_LEVEL})
option(ZS_INSTALL "Build the program, and install it with the libraries" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

include(cmake/embed.cmake)
include(cmake/cuda.cmake)
find_package(Threads REQUIRED)
find_package(PNG QUIET)
if(NOT PNG_FOUND)
  message(FATAL_ERROR "zerosieve needs the headers of libpng and zlib: install libpng-dev on Debian or Ubuntu, "
                      "libpng-devel on Fedora, or libpng from conda-forge")
endif()
find_package(ZLIB REQUIRED)
include(cmake/minizip.cmake)
include(cmake/mpfr.cmake)
include(cmake/unistring.cmake)
include(cmake/readers.cmake)

add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
# These come after the flags of a project that includes this one, which may ask for fast maths, or name no
# build type and so no optimisation.
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-fno-fast-math;-ffp-contract=off;-fno-math-errno>"
                    "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-Wvla>" "$<$<CONFIG:>:-O3;-DNDEBUG>")
set(ZS_OPTIMISED $<NOT:$<CONFIG:Debug>>)
if(CMAKE_C_COMPILER_ID STREQUAL GNU) # such symbols could not be hidden in the static library
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-gnu-unique>)
endif()
if(ZS_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-Werror>)
endif()
if(ZS_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C>:-fsanitize=${ZS_SANITIZE};-fno-sanitize-recover=all;-fno-omit-frame-pointer>")
  add_compile_definitions(SVNA_NO_FORCED_INLINE) # instrumented and inlined, it takes minutes to compile
  add_link_options(-fsanitize=${ZS_SANITIZE})
endif()

add_library(svna INTERFACE)
add_library(zerosieve::svna ALIAS svna)
target_include_directories(svna INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_link_libraries(svna INTERFACE m)

include(cmake/library.cmake)

if(ZS_INSTALL OR ZS_TESTS)
  add_subdirectory(cli)
else()
  add_subdirectory(cli EXCLUDE_FROM_ALL)
endif()
if(ZS_INSTALL)
  include(python/package.cmake)
endif()
if(ZS_INSTALL AND NOT SKBUILD)
  include(cmake/install.cmake)
  include(cmake/deb.cmake)
endif()
if(ZS_TESTS)
  enable_testing()
  add_subdirectory(demos)
  add_subdirectory(tests)
endif()
