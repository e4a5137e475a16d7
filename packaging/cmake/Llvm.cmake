# LLVM's static archives. They are named by path, because LLVM's own CMake targets bring in libLLVM.so and Z3.

find_program(LLVM_CONFIG llvm-config-22 REQUIRED)

function(dz_llvm_config result)
  execute_process(COMMAND "${LLVM_CONFIG}" ${ARGN} OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  # A cross build has the same files, for its own processor, in its sysroot.
  string(REPLACE "/usr/lib/llvm-" "${CMAKE_SYSROOT}/usr/lib/llvm-" output "${output}")
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

dz_llvm_config(LLVM_VERSION --version)
dz_llvm_config(LLVM_INCLUDE_DIR --includedir)
dz_llvm_config(LLVM_LIBRARY_DIR --libdir)
find_library(ZLIB_ARCHIVE libz.a REQUIRED)
find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)

add_library(llvm_support INTERFACE)
target_include_directories(llvm_support SYSTEM INTERFACE "${LLVM_INCLUDE_DIR}")
target_link_libraries(llvm_support INTERFACE "${LLVM_LIBRARY_DIR}/libLLVMSupport.a"
                      "${LLVM_LIBRARY_DIR}/libLLVMDemangle.a" "${ZLIB_ARCHIVE}" "${ZSTD_ARCHIVE}")

# The headers that nearly every file includes, parsed once.
set(common_headers
    <algorithm> <array> <deque> <functional> <memory> <optional> <string> <utility> <variant> <vector>
    <llvm/ADT/ArrayRef.h> <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h> <llvm/ADT/STLExtras.h> <llvm/ADT/SmallVector.h>
    <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/ADT/StringRef.h> <llvm/Support/Allocator.h>
    <llvm/Support/FormatVariadic.h> <llvm/Support/raw_ostream.h>)
file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
add_library(dz_common_headers OBJECT "${PROJECT_BINARY_DIR}/common_headers.cpp")
target_link_libraries(dz_common_headers PRIVATE llvm_support)
target_precompile_headers(dz_common_headers PRIVATE ${common_headers})

# A precompiled header holds its checkout's path. So it is never cached, and ccache knows it by this summary instead.
set_target_properties(dz_common_headers PROPERTIES CXX_COMPILER_LAUNCHER "")
set(DZ_PCH CMakeFiles/dz_common_headers.dir/cmake_pch.hxx.pch)
file(CONFIGURE OUTPUT ${DZ_PCH}.sum CONTENT "${LLVM_VERSION} ${common_headers}")

# CMake's REUSE_FROM would pass absolute paths in a form that ccache does not make relative.
function(dz_use_common_headers target)
  get_target_property(sources ${target} SOURCES)
  set_source_files_properties(${sources} PROPERTIES OBJECT_DEPENDS "${PROJECT_BINARY_DIR}/${DZ_PCH}")
  target_compile_options(${target} PRIVATE "SHELL:-include-pch \"${PROJECT_BINARY_DIR}/${DZ_PCH}\"")
endfunction()
