# A program gets the standard library's C++ as one dz_native.cpp, which is joined here from the parts that it includes.
# All of it but the port is also port/dz_portable.h, for a target that has a port of its own.

function(dz_join_native runtime_folder output_folder)
  file(READ "${runtime_folder}/dz_native.cpp" joined)
  string(REGEX MATCHALL "#include \"native/[^\"]+\"" includes "${joined}")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "#include \"(.+)\"" "\\1" path "${include}")
    file(READ "${runtime_folder}/${path}" part)
    string(REPLACE "#include \"../dz_" "#include <>dz_" part "${part}")
    string(REGEX REPLACE "(#pragma once|#include \"[^\"]+\")\n" "" part "${part}")
    string(REPLACE "#include <>" "#include \"" part "${part}")
    string(REPLACE "${include}\n" "\n// ---- ${path} ----\n${part}" joined "${joined}")
  endforeach()
  file(WRITE "${output_folder}/dz_native.cpp" "${joined}")

  string(FIND "${joined}" "// ==== The port." port_start)
  string(SUBSTRING "${joined}" 0 ${port_start} portable)
  file(WRITE "${output_folder}/port/dz_portable.h" "${portable}")
endfunction()
