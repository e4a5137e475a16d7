# Builds a CMake project with the compiler inside dz:  cmake --toolchain <install>/lib/cmake/Dazzle/toolchain.cmake
#
# The project sees the sysroot and CMAKE_PREFIX_PATH. With -DDAZZLE_HOST_LIBRARIES=ON it sees the system's libraries too.
# -DDAZZLE_TARGET=<name> builds for one of the built-in targets that `dz targets` lists.

get_filename_component(_dazzle_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES DAZZLE_HOST_LIBRARIES DAZZLE_TARGET)

set(_dazzle_options "")
if(DAZZLE_TARGET)
  set(_dazzle_options "--target=${DAZZLE_TARGET}")
endif()
if(DAZZLE_TARGET AND NOT DAZZLE_TARGET STREQUAL "${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu")
  string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${DAZZLE_TARGET}")
  if(DAZZLE_TARGET MATCHES "-linux-")
    set(CMAKE_SYSTEM_NAME Linux)
  elseif(DAZZLE_TARGET MATCHES "-windows$")
    set(CMAKE_SYSTEM_NAME Windows)
  elseif(DAZZLE_TARGET MATCHES "-macos$")
    set(CMAKE_SYSTEM_NAME Darwin)
    set(CMAKE_INSTALL_NAME_TOOL false CACHE FILEPATH "dz has none")
  else()
    set(CMAKE_SYSTEM_NAME Generic)
  endif()
endif()

if(DAZZLE_HOST_LIBRARIES)
  list(APPEND _dazzle_options --host-libraries)
else()
  execute_process(COMMAND "${_dazzle_root}/bin/dz-cc" ${_dazzle_options} -print-sysroot
                  OUTPUT_VARIABLE _dazzle_sysroot OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(CMAKE_FIND_ROOT_PATH ${CMAKE_PREFIX_PATH} "${_dazzle_sysroot}" "${_dazzle_root}/lib/cmake")
  set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
  foreach(_dazzle_kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${_dazzle_kind} ONLY)
  endforeach()
  set(ENV{PKG_CONFIG_LIBDIR} "${_dazzle_root}/lib/pkgconfig")
endif()

set(CMAKE_C_COMPILER "${_dazzle_root}/bin/dz-cc" ${_dazzle_options})
set(CMAKE_CXX_COMPILER "${_dazzle_root}/bin/dz-c++" ${_dazzle_options})
set(CMAKE_ASM_COMPILER "${_dazzle_root}/bin/dz-cc" ${_dazzle_options})
foreach(_dazzle_prefix CMAKE CMAKE_C_COMPILER CMAKE_CXX_COMPILER)
  set(${_dazzle_prefix}_AR "${_dazzle_root}/bin/dz-ar" CACHE FILEPATH "The archiver")
  set(${_dazzle_prefix}_RANLIB "${_dazzle_root}/bin/dz-ranlib" CACHE FILEPATH "The indexer of archives")
endforeach()
set(Dazzle_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "The folder of DazzleConfig.cmake")
