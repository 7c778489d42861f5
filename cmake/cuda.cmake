# Sets ZS_HAVE_CUDA, and enables the language if so.
set(ZS_HAVE_CUDA OFF)
if(NOT ZS_CUDA)
  return()
endif()

find_package(CUDAToolkit 11.5 QUIET)
if(CUDAToolkit_FOUND AND NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(ENV{CUDACXX} "${CUDAToolkit_NVCC_EXECUTABLE}") # it is often not on the PATH
endif()
include(CheckLanguage)
if(CUDAToolkit_FOUND)
  check_language(CUDA)
endif()
if(NOT CUDAToolkit_FOUND OR NOT CMAKE_CUDA_COMPILER)
  if(NOT ZS_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "ZS_CUDA is on, but no working CUDA Toolkit of 11.5 or later was found")
  endif()
  message(STATUS "No working CUDA Toolkit: building for the CPU alone")
  return()
endif()

# Machine code serves its whole major version, and the driver compiles the PTX for any other card.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 11.8)
    list(APPEND CMAKE_CUDA_ARCHITECTURES 90-real)
  endif()
endif()
enable_language(CUDA)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_RUNTIME_LIBRARY None) # linked by name, so that programs link as C
set(ZS_HAVE_CUDA ON)
