cmake_minimum_required(VERSION 3.22)
project(zerosieve VERSION 0.1.0 LANGUAGES C)

set(ZS_CUDA AUTO CACHE STRING "Build the CUDA back end: ON, OFF, or AUTO for where a toolkit is found")
set(ZS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
option(ZS_STOCK_KERNELS "Compile the GPU's interpreters now, and not when they are first used" ON)
option(ZS_WERROR "Treat warnings as errors" OFF)
option(ZS_TESTS "Build the tests and demos" ${PROJECT_IS_TOP_LEVEL})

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
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)

add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-Wvla;-ffp-contract=off;-fno-math-errno>")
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
target_include_directories(svna INTERFACE "${PROJECT_SOURCE_DIR}")
target_link_libraries(svna INTERFACE m)

include(cmake/library.cmake)
include(cmake/plot.cmake)

add_subdirectory(cli)
if(ZS_TESTS)
  enable_testing()
  add_subdirectory(demos)
  add_subdirectory(tests)
endif()
