# find_package(Dazzle) gives the target Dazzle::dz, and this function:
#
#   dazzle_add_module(<target> [PATH <folder>] [MODE debug|release|shipping] [OPTIONS <arguments of dz build>...])
#
# <target> is a library to link. PATH holds a dazzle.toml whose `output` is a library; by default it is the current
# source folder. MODE follows the configuration unless it is given.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(Dazzle_FOUND FALSE)
  set(Dazzle_NOT_FOUND_MESSAGE "Dazzle needs CMake 3.20 or later")
  return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

get_filename_component(Dazzle_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/dz" ABSOLUTE)
if(NOT TARGET Dazzle::dz)
  add_executable(Dazzle::dz IMPORTED GLOBAL)
  set_target_properties(Dazzle::dz PROPERTIES IMPORTED_LOCATION "${Dazzle_EXECUTABLE}")
endif()

function(dazzle_add_module target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PATH;MODE" "OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "dazzle_add_module: unexpected arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  get_filename_component(folder "${arg_PATH}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  if(NOT arg_MODE)
    set(arg_MODE "$<IF:$<CONFIG:Release,MinSizeRel>,shipping,$<IF:$<CONFIG:RelWithDebInfo>,release,debug>>")
  endif()

  get_target_property(dz Dazzle::dz IMPORTED_LOCATION)
  execute_process(COMMAND "${dz}" product "${folder}" OUTPUT_VARIABLE product ERROR_VARIABLE errors
                  RESULT_VARIABLE status OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "dazzle_add_module: cannot read the module in ${folder}:\n${errors}")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/dazzle.toml")
  get_filename_component(file "${product}" NAME)
  if(NOT file MATCHES "^lib(.+)\\.(a|so)$")
    message(FATAL_ERROR "dazzle_add_module: set `output` to \"static-lib\" or \"shared-lib\" under [build] in "
                        "${folder}/dazzle.toml")
  endif()
  set(name "${CMAKE_MATCH_1}")
  set(suffix "${CMAKE_MATCH_2}")

  # Every configuration shares the module's build folder, so each keeps a copy of what it links.
  set(copies "${CMAKE_CURRENT_BINARY_DIR}/${target}.dazzle")
  set(made "${product}")
  set(link_items "${copies}/${file}")
  set(link_inputs "${copies}/${file}")
  if(suffix STREQUAL "a")
    list(APPEND made "${folder}/build/bin/${name}.link")
    list(APPEND link_inputs "${copies}/${name}.link")
    # CMake takes an item for a flag only if it starts with a dash.
    list(APPEND link_items "-lm \"@${copies}/${name}.link\"")
  else()
    add_library(${target}_shared SHARED IMPORTED GLOBAL)
    set_target_properties(${target}_shared PROPERTIES IMPORTED_LOCATION "${copies}/${file}" IMPORTED_NO_SONAME TRUE)
    set(link_items ${target}_shared)
  endif()
  file(MAKE_DIRECTORY "${copies}" "${folder}/build/include")

  # Only dz knows every input, and it needs a few milliseconds to find that none has changed. So it always runs. The
  # files are rewritten only when they differ, so nothing else is rebuilt without need.
  add_custom_target(${target}_dazzle
    COMMAND "${dz}" build "${folder}" "--${arg_MODE}" ${arg_OPTIONS}
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${made} "${copies}"
    BYPRODUCTS ${link_inputs} "${folder}/build/include/${name}.h"
    COMMENT "Building the Dazzle module ${name}"
    VERBATIM)
  add_library(${target} INTERFACE)
  add_dependencies(${target} ${target}_dazzle)
  target_include_directories(${target} INTERFACE "${folder}/build/include")
  target_compile_features(${target} INTERFACE cxx_std_17)
  target_link_libraries(${target} INTERFACE ${link_items})
  set_property(TARGET ${target} PROPERTY INTERFACE_LINK_DEPENDS ${link_inputs})
endfunction()

cmake_policy(POP)
