# How the project's own C++ is compiled.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Werror -fno-exceptions -fno-pie -ffunction-sections -fdata-sections)
# libstdc++ 12 calls one of its own deprecated functions in std::stable_sort.
add_compile_options(-U__DEPRECATED)
add_link_options(-fuse-ld=lld -no-pie -Wl,--gc-sections)
include_directories("${PROJECT_SOURCE_DIR}")

# Paths are made relative, so that checkouts in different folders share their objects.
find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1 CCACHE_PCH_EXTSUM=1 CCACHE_DEPEND=1
      "CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime" "${CCACHE}")
endif()

# Adds a static library of the C++ files below `folder`, compiled with the precompiled header.
function(dz_add_library name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(NOT sources)
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE ${ARGN})
    return()
  endif()
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
  dz_use_common_headers(${name})
endfunction()
