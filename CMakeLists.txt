cmake_minimum_required(VERSION 3.25)
project(dazzle VERSION 0.1.0 DESCRIPTION "A toolchain for the Dazzle language" LANGUAGES CXX)

include(CTest)
include(packaging/cmake/Compiler.cmake)
include(packaging/cmake/Llvm.cmake)

# Installing lays out `dz` by a profile, which takes running it.
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT CMAKE_CROSSCOMPILING)
  set(DZ_CAN_TUNE ON)
endif()

add_subdirectory(frontend)
add_subdirectory(clang-driver)
add_subdirectory(toolchain)
add_subdirectory(packaging)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
