# Builds a CMake project with the compiler inside dz:  cmake --toolchain <install>/lib/cmake/Dazzle/toolchain.cmake
#
# The project sees the sysroot and CMAKE_PREFIX_PATH. With -DDAZZLE_HOST_LIBRARIES=ON it sees the system's libraries too.

get_filename_component(_dazzle_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES DAZZLE_HOST_LIBRARIES)

set(_dazzle_options "")
if(DAZZLE_HOST_LIBRARIES)
  set(_dazzle_options --host-libraries)
else()
  set(CMAKE_FIND_ROOT_PATH ${CMAKE_PREFIX_PATH} "${_dazzle_root}/lib/dazzle/targets/x86_64-linux-gnu/sysroot"
      "${_dazzle_root}/lib/cmake")
  set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
  foreach(_dazzle_kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${_dazzle_kind} ONLY)
  endforeach()
  set(ENV{PKG_CONFIG_LIBDIR} "${_dazzle_root}/lib/pkgconfig")
endif()

set(CMAKE_C_COMPILER "${_dazzle_root}/bin/dz-cc" ${_dazzle_options})
set(CMAKE_CXX_COMPILER "${_dazzle_root}/bin/dz-c++" ${_dazzle_options})
set(CMAKE_ASM_COMPILER "${_dazzle_root}/bin/dz-cc")
foreach(_dazzle_prefix CMAKE CMAKE_C_COMPILER CMAKE_CXX_COMPILER)
  set(${_dazzle_prefix}_AR "${_dazzle_root}/bin/dz-ar" CACHE FILEPATH "The archiver")
  set(${_dazzle_prefix}_RANLIB "${_dazzle_root}/bin/dz-ranlib" CACHE FILEPATH "The indexer of archives")
endforeach()
set(Dazzle_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "The folder of DazzleConfig.cmake")
