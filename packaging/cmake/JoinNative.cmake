# A program gets the standard library's C++ as one dz_native.cpp, which is joined here from the parts that it includes.

function(dz_join_native runtime_folder output)
  file(READ "${runtime_folder}/dz_native.cpp" joined)
  string(REGEX MATCHALL "#include \"native/[^\"]+\"" includes "${joined}")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "#include \"(.+)\"" "\\1" path "${include}")
    file(READ "${runtime_folder}/${path}" part)
    string(REGEX REPLACE "(#pragma once|#include \"support.h\")\n" "" part "${part}")
    string(REPLACE "#include \"../" "#include \"" part "${part}")
    string(REPLACE "${include}\n" "\n// ---- ${path} ----\n${part}" joined "${joined}")
  endforeach()
  file(WRITE "${output}" "${joined}")
endfunction()
