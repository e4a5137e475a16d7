# The install: `dz`, and all that it needs to build programs on a machine that has nothing else.

set(DZ_PREBUILT_MODES "debug;release;shipping" CACHE STRING
    "The modes for which the runtime and std are prebuilt. The others are compiled into the user's cache on first use.")
find_program(DZ_PYTHON python3 HINTS /usr/bin REQUIRED)
string(REGEX MATCH "^[0-9]+" llvm_major "${LLVM_VERSION}")

add_subdirectory(completions)
add_subdirectory(installer)

set(CMAKE_INSTALL_MESSAGE NEVER)

# Whole folders are laid anew, so that no deleted source lives on.
install(CODE [[
  set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
  file(REMOVE_RECURSE "${prefix}/lib/dazzle/std" "${prefix}/lib/dazzle/runtime" "${prefix}/share/dazzle")
]])
install(DIRECTORY ../stdlib/ DESTINATION lib/dazzle/std FILES_MATCHING PATTERN *.dz PATTERN dazzle.toml)
install(DIRECTORY ../runtime/ DESTINATION lib/dazzle/runtime FILES_MATCHING PATTERN *.h PATTERN *.cpp PATTERN *.js PATTERN *.html
        PATTERN native EXCLUDE)
install(CODE "
  include(\"${CMAKE_CURRENT_SOURCE_DIR}/cmake/JoinNative.cmake\")
  dz_join_native(\"${PROJECT_SOURCE_DIR}/runtime\" \"\${prefix}/lib/dazzle/runtime\")
")
install(DIRECTORY "${LLVM_LIBRARY_DIR}/clang/${llvm_major}/include/" DESTINATION lib/dazzle/clang/include
        REGEX "/[^/]*(cuda|hip|hlsl|opencl|openmp)[^/]*$|/omp[^/]*\\.h$" EXCLUDE)
foreach(library asan asan_static tsan ubsan_standalone profile)
  set(archive "${LLVM_LIBRARY_DIR}/clang/${llvm_major}/lib/linux/libclang_rt.${library}-x86_64.a")
  install(FILES "${archive}" DESTINATION lib/dazzle/clang/lib/linux)
  install(FILES "${archive}.syms" DESTINATION lib/dazzle/clang/lib/linux OPTIONAL)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file(DazzleConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES package/DazzleConfig.cmake package/toolchain.cmake "${CMAKE_CURRENT_BINARY_DIR}/DazzleConfigVersion.cmake"
        DESTINATION lib/cmake/Dazzle)
install(DIRECTORY debugger DESTINATION share/dazzle FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ../docs/ DESTINATION share/dazzle/docs PATTERN build EXCLUDE)

install(FILES ../LICENSE DESTINATION share/dazzle/licenses RENAME dazzle.txt)
foreach(package llvm-${llvm_major}-dev libclang-${llvm_major}-dev libclang-rt-${llvm_major}-dev libtomlplusplus-dev
                libcli11-dev libzstd-dev zlib1g-dev libarchive-dev libc6-dev linux-libc-dev libstdc++-12-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright copyright)
  install(FILES "${copyright}" DESTINATION share/dazzle/licenses RENAME ${package}.txt)
endforeach()
# Debian's copyright files refer to these texts.
foreach(license Apache-2.0 GPL-2 GPL-3 LGPL-2.1)
  install(FILES /usr/share/common-licenses/${license} DESTINATION share/dazzle/licenses)
endforeach()

add_subdirectory(vscode)

set(linked_dz "${PROJECT_BINARY_DIR}/toolchain/dz")
configure_file(cmake/FinishInstall.cmake.in FinishInstall.cmake @ONLY)
install(SCRIPT "${CMAKE_CURRENT_BINARY_DIR}/FinishInstall.cmake")
