# zs_embed(TARGET SYMBOL FILE...) builds files, named in full or from the project's root, into TARGET as
#     const char *const SYMBOL[] = {name, text, name, text, ..., NULL};
# The same file, run as a script, writes that source.

if(CMAKE_SCRIPT_MODE_FILE)
  string(REPLACE "|" ";" files "${FILES}")
  set(arrays "")
  set(table "")
  set(index 0)
  foreach(file IN LISTS files)
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${ROOT}" OUTPUT_VARIABLE path)
    file(READ "${path}" hex HEX)
    string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
    string(APPEND arrays "static const unsigned char text${index}[] = {\n${bytes}0};\n")
    string(APPEND table "    \"${file}\", (const char *)text${index},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  file(WRITE "${OUTPUT}" "${arrays}const char *const ${SYMBOL}[] = {\n${table}    0};\n")
  return()
endif()

function(zs_embed target symbol)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c")
  list(TRANSFORM ARGN REPLACE "^[^/].*" "${PROJECT_SOURCE_DIR}/\\0" OUTPUT_VARIABLE paths)
  string(REPLACE ";" "|" files "${ARGN}")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${files}" "-DSYMBOL=${symbol}"
            "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${paths} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${symbol}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
