# What `cmake --install` gives. The result may be moved: everything in it finds the rest by relative paths.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME zerosieve)
set(staged "${PROJECT_BINARY_DIR}/staged")
file(MAKE_DIRECTORY "${staged}")

# ---- Libraries and headers. ----

install(TARGETS zerosieve svna EXPORT zerosieve INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/zerosieve svna DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

# An archive has no hidden symbols, so ours and those of CUDA's runtime could meet a user's. It is therefore
# linked into one object first, in which only the API stays global.
set(cuda_runtime "")
set(static_needs png minizip z mpfr gmp unistring raqm freetype expat m pthread ${CMAKE_DL_LIBS})
if(ZS_HAVE_CUDA)
  set(cuda_runtime $<TARGET_FILE:CUDA::cudart_static>)
  list(APPEND static_needs rt :libstdc++.so.6) # by the name that it has with no C++ compiler installed
endif()
add_custom_command(
  OUTPUT "${staged}/libzerosieve.a"
  COMMAND "${CMAKE_LINKER}" -r --force-group-allocation -o zerosieve.o
          --whole-archive $<TARGET_FILE:zerosieve_static> --no-whole-archive ${cuda_runtime}
  COMMAND "${CMAKE_OBJCOPY}" --localize-hidden zerosieve.o
  COMMAND "${CMAKE_OBJCOPY}" --wildcard "--keep-global-symbol=zs_*" zerosieve.o
  COMMAND "${CMAKE_AR}" rcsD libzerosieve.a zerosieve.o
  COMMAND "${CMAKE_COMMAND}" -E rm zerosieve.o
  DEPENDS zerosieve_static
  WORKING_DIRECTORY "${staged}"
  VERBATIM)
install(FILES "${staged}/libzerosieve.a" TYPE LIB)

# ---- The program. ----

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_property(TARGET zerosieve_program_installed APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
install(TARGETS zerosieve_program_installed)
if(TARGET zerosieve_mpi_installed)
  set_target_properties(zerosieve_mpi_installed PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}"
                        INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS zerosieve_mpi_installed COMPONENT mpi)
endif()

# zs_install_printed(FILE FOLDER ARGUMENT...) installs what the program prints.
set(printed "")
macro(zs_install_printed file folder)
  add_custom_command(OUTPUT "${staged}/${file}" COMMAND zerosieve_program ${ARGN} > "${staged}/${file}"
                     DEPENDS zerosieve_program VERBATIM)
  install(FILES "${staged}/${file}" DESTINATION "${folder}")
  list(APPEND printed "${staged}/${file}")
endmacro()
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  zs_install_printed(zerosieve.1 "${CMAKE_INSTALL_MANDIR}/man1" --man)
  zs_install_printed(zerosieve "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" --completion bash)
  zs_install_printed(_zerosieve "${CMAKE_INSTALL_DATADIR}/zsh/site-functions" --completion zsh)
  zs_install_printed(zerosieve.fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d" --completion fish)
endif()
add_custom_target(zs_staged ALL DEPENDS "${staged}/libzerosieve.a" ${printed})

set(manual "${CMAKE_INSTALL_DATAROOTDIR}/doc/zerosieve")
install(FILES README.md LICENSE NOTICE DESTINATION "${manual}")
install(DIRECTORY docs demos DESTINATION "${manual}" PATTERN CMakeLists.txt EXCLUDE)

# ---- For CMake and pkg-config. ----

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/zerosieve")
install(EXPORT zerosieve NAMESPACE zerosieve:: FILE zerosieve-targets.cmake DESTINATION "${package}")
list(TRANSFORM static_needs PREPEND -l)
configure_package_config_file(cmake/zerosieve-config.cmake.in "${staged}/zerosieve-config.cmake"
                              INSTALL_DESTINATION "${package}" PATH_VARS CMAKE_INSTALL_LIBDIR
                              NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file("${staged}/zerosieve-config-version.cmake" COMPATIBILITY AnyNewerVersion)
install(FILES "${staged}/zerosieve-config.cmake" "${staged}/zerosieve-config-version.cmake" DESTINATION "${package}")

file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN static_needs " " static_flags)
configure_file(cmake/zerosieve.pc.in "${staged}/zerosieve.pc" @ONLY)
install(FILES "${staged}/zerosieve.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
