# Makes VSIX, which is a zip of two descriptions and the folder `extension`. The tests use the packages that it fetches.
cmake_minimum_required(VERSION 3.25)

set(source "${CMAKE_CURRENT_LIST_DIR}")
cmake_path(GET VSIX PARENT_PATH work)
set(stage "${work}/stage")
file(REMOVE_RECURSE "${VSIX}" "${stage}")

find_program(npm npm)
set(status "there is no npm")
if(npm)
  file(COPY "${source}/package.json" "${source}/package-lock.json" DESTINATION "${work}")
  execute_process(COMMAND "${npm}" ci --ignore-scripts --no-audit --no-fund --prefer-offline --fetch-retries=0
                  WORKING_DIRECTORY "${work}" TIMEOUT 120 RESULT_VARIABLE status OUTPUT_QUIET)
endif()
if(NOT status EQUAL 0)
  message(NOTICE "Skipped: the VS Code extension, whose packages could not be fetched (${status})")
  return()
endif()

file(COPY "${source}/src" "${source}/syntaxes" "${source}/language-configuration.json" DESTINATION "${stage}/extension")
file(COPY_FILE "${LICENSE}" "${stage}/extension/LICENSE.txt")
file(READ "${source}/package.json" manifest)
string(JSON manifest SET "${manifest}" version "\"${VERSION}\"")
string(JSON manifest REMOVE "${manifest}" devDependencies)
string(JSON DESCRIPTION GET "${manifest}" description)
string(JSON ENGINE GET "${manifest}" engines vscode)
file(WRITE "${stage}/extension/package.json" "${manifest}\n")

# Each package that is not for the tests alone, with its own licence.
file(READ "${source}/package-lock.json" lock)
string(JSON count LENGTH "${lock}" packages)
math(EXPR last "${count} - 1")
foreach(index RANGE ${last})
  string(JSON package MEMBER "${lock}" packages ${index})
  string(JSON is_for_tests ERROR_VARIABLE absent GET "${lock}" packages "${package}" dev)
  if(package AND NOT is_for_tests)
    file(COPY "${work}/${package}/" DESTINATION "${stage}/extension/${package}" PATTERN *.d.ts EXCLUDE)
  endif()
endforeach()

configure_file("${source}/extension.vsixmanifest.in" "${stage}/extension.vsixmanifest" @ONLY)
file(COPY_FILE "${source}/content-types.xml" "${stage}/[Content_Types].xml")
execute_process(COMMAND "${CMAKE_COMMAND}" -E tar cf "${VSIX}" --format=zip "--mtime=2000-01-01 UTC" --
                        extension.vsixmanifest "[Content_Types].xml" extension
                WORKING_DIRECTORY "${stage}" COMMAND_ERROR_IS_FATAL ANY)
