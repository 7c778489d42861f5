# Sets ZS_HAVE_VULKAN, and adds the Vulkan back end to zs_objects if so. Its kernels are C, which clang compiles to
# bitcode and engine/backend/vulkan/translator turns into libraries of SPIR-V. The built library needs neither.
set(ZS_HAVE_VULKAN OFF)
if(NOT ZS_VULKAN)
  return()
endif()

# Clang and the translator must be of one release, so both come from llvm-config.
find_program(ZS_LLVM_CONFIG NAMES llvm-config)
if(ZS_LLVM_CONFIG)
  execute_process(COMMAND "${ZS_LLVM_CONFIG}" --version --bindir --includedir --libdir OUTPUT_VARIABLE llvm)
  string(REPLACE "\n" ";" llvm "${llvm}")
  list(POP_FRONT llvm llvm_version llvm_programs llvm_headers llvm_libraries)
  string(REGEX MATCH "^[0-9]+" llvm_major "${llvm_version}")
  find_program(ZS_CLANG clang PATHS "${llvm_programs}" NO_DEFAULT_PATH)
  find_path(ZS_LLVM_INCLUDE_DIR llvm-c/Core.h PATHS "${llvm_headers}" NO_DEFAULT_PATH)
  find_library(ZS_LLVM_LIBRARY NAMES LLVM LLVM-${llvm_major} PATHS "${llvm_libraries}" NO_DEFAULT_PATH)
endif()
find_path(ZS_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h)
find_path(ZS_SPIRV_INCLUDE_DIR spirv/unified1/spirv.h)
if(NOT (ZS_CLANG AND ZS_LLVM_INCLUDE_DIR AND ZS_LLVM_LIBRARY AND ZS_VULKAN_INCLUDE_DIR AND ZS_SPIRV_INCLUDE_DIR)
   OR llvm_major LESS 14 OR CMAKE_CROSSCOMPILING)
  set(needs "clang and LLVM 14 or later, and the headers of Vulkan and SPIR-V, in a native build")
  if(NOT ZS_VULKAN STREQUAL "AUTO")
    message(FATAL_ERROR "ZS_VULKAN is on, but it needs ${needs}: on Debian, install clang, llvm-dev, libvulkan-dev "
                        "and spirv-headers")
  endif()
  message(STATUS "Building without Vulkan, which needs ${needs}")
  return()
endif()
set(ZS_HAVE_VULKAN ON)

set(vulkan "${PROJECT_SOURCE_DIR}/engine/backend/vulkan")
set(spirv "${CMAKE_CURRENT_BINARY_DIR}/spirv")
file(GLOB sources CONFIGURE_DEPENDS "${vulkan}/*.c" "${vulkan}/spirv/*.c" "${vulkan}/splice/*.c")
target_sources(zs_objects PRIVATE ${sources})
target_compile_definitions(zs_settings INTERFACE ZS_HAVE_VULKAN)
target_include_directories(zs_settings SYSTEM INTERFACE "$<BUILD_INTERFACE:${ZS_VULKAN_INCLUDE_DIR}>"
                           "$<BUILD_INTERFACE:${ZS_SPIRV_INCLUDE_DIR}>")

file(GLOB sources CONFIGURE_DEPENDS "${vulkan}/translator/*.c")
add_executable(zs_translator EXCLUDE_FROM_ALL ${sources} "${vulkan}/spirv/library.c" "${vulkan}/spirv/function.c" base/error.c
               base/hash_map.c)
target_include_directories(zs_translator SYSTEM PRIVATE "${ZS_LLVM_INCLUDE_DIR}")
target_link_libraries(zs_translator PRIVATE zs_settings "${ZS_LLVM_LIBRARY}")

# The kernels see SPIR-V's header, and no other of the system's.
file(MAKE_DIRECTORY "${spirv}/include")
file(CREATE_LINK "${ZS_SPIRV_INCLUDE_DIR}/spirv" "${spirv}/include/spirv" SYMBOLIC)
set(flags --target=spir64 -std=c11 -O2 -Xclang -disable-llvm-passes -ffreestanding -nostdlibinc -ffp-contract=off
    -fno-math-errno -DSVNA_NEVER_CONTRACTED -Wall -Wno-unused-function -Wno-bitwise-instead-of-logical "-I${PROJECT_SOURCE_DIR}"
    "-I${PROJECT_SOURCE_DIR}/include" "-I${spirv}/include")
if(llvm_major GREATER_EQUAL 17) # which would otherwise assume that comparisons see subnormals
  list(APPEND flags -fdenormal-fp-math=dynamic)
endif()

set(ZS_SPIRV_FROM "" CACHE PATH "The folder spirv/ of a finished build of the same sources, to save translating them")

# scripts/clang_tidy.py reads this, since CMake's own list lacks the kernels. Each line is a file and its flags.
set(kernel_commands "${spirv}/commands.txt")
file(WRITE "${kernel_commands}" "")

# zs_add_spirv(NAME SOURCE [RAW] [DEFINITION...]) builds a file of kernels/ into the library zs_spirv_NAME.
function(zs_add_spirv name source)
  cmake_parse_arguments(library "RAW" "" "" ${ARGN})
  list(TRANSFORM library_UNPARSED_ARGUMENTS PREPEND -D)
  set(spirv_names ${spirv_names} ${name} PARENT_SCOPE)
  if(ZS_SPIRV_FROM)
    return()
  endif()
  file(APPEND "${kernel_commands}" "${vulkan}/kernels/${source};${flags};${library_UNPARSED_ARGUMENTS}\n")
  set(stem "${spirv}/${name}")
  add_custom_command(
    OUTPUT "${stem}.c"
    COMMAND "${ZS_CLANG}" ${flags} ${library_UNPARSED_ARGUMENTS} -MD -MF "${stem}.d" -MT "${stem}.c" -c -emit-llvm
            -o "${stem}.bc" "${vulkan}/kernels/${source}"
    COMMAND "${CMAKE_COMMAND}" -E env ASAN_OPTIONS=detect_leaks=0 $<TARGET_FILE:zs_translator> "${stem}.bc" "${stem}.c"
            zs_spirv_${name} $<$<BOOL:${library_RAW}>:raw>
    DEPENDS zs_translator "${vulkan}/kernels/${source}"
    DEPFILE "${stem}.d"
    COMMENT "Translating ${name} to SPIR-V"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

zs_add_spirv(arithmetic arithmetic.c RAW)
zs_add_spirv(soft_f64 soft_f64.c)
zs_add_spirv(lists lists.c)
zs_add_spirv(plain plain.c)
zs_add_spirv(stubs stubs.c ZS_BITS=32 SVNA_ONLY_BITS=32)
file(GLOB bodies CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" geometry/data/*/body.inl)
foreach(bits 32 64)
  set(precision ZS_BITS=${bits} SVNA_ONLY_BITS=${bits})
  foreach(kind form af1 interval value slope slopes)
    zs_add_spirv(${kind}${bits} numbers.c ${precision} ZS_NUMBER=${kind} ZS_IS_${kind})
  endforeach()
  foreach(body IN LISTS bodies)
    string(REGEX REPLACE "geometry/data/(.*)/body.inl" "\\1" kind "${body}")
    zs_add_spirv(${kind}${bits} data.c ${precision} ZS_DATA_KIND=${kind} "ZS_DATA_BODY=\"${body}\"")
    file(STRINGS "${PROJECT_SOURCE_DIR}/${body}" keeps_stack REGEX ZS_LENT_STACK)
    if(keeps_stack)
      zs_add_spirv(${kind}_large${bits} data.c ${precision} ZS_DATA_KIND=${kind} "ZS_DATA_BODY=\"${body}\"" ZS_LARGE_STACK)
    endif()
  endforeach()
endforeach()

list(TRANSFORM spirv_names REPLACE ".+" "X(\\0)" OUTPUT_VARIABLE rows)
list(JOIN rows " " rows)
set_source_files_properties("${vulkan}/libraries.c" PROPERTIES COMPILE_DEFINITIONS "ZS_SPIRV_ROWS=${rows}")
if(ZS_SPIRV_FROM)
  set(spirv "${ZS_SPIRV_FROM}")
endif()
list(TRANSFORM spirv_names REPLACE ".+" "${spirv}/\\0.c" OUTPUT_VARIABLE sources)
add_library(zs_spirv OBJECT ${sources})
target_link_libraries(zs_spirv PRIVATE zs_settings)
list(APPEND objects $<TARGET_OBJECTS:zs_spirv>)
