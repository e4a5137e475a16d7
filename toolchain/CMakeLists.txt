find_package(CLI11 REQUIRED)
# toml++ is used as headers alone: Debian has no static library of it.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_library(LIBARCHIVE_ARCHIVE libarchive.a REQUIRED)

dz_add_library(dz_host host llvm_support)
dz_add_library(dz_support support dz_host dz_base "${LIBARCHIVE_ARCHIVE}")
dz_add_library(dz_report report dz_base)
dz_add_library(dz_rewrite rewrite dz_support)
dz_add_library(dz_testing testing dz_support dz_report)
dz_add_library(dz_symbols symbols dz_support dz_clang_driver)
dz_add_library(dz_project project dz_support dz_frontend "${LLVM_LIBRARY_DIR}/libLLVMTargetParser.a")
dz_add_library(dz_build build dz_project dz_symbols)
dz_add_library(dz_libraries libraries dz_build)
dz_add_library(dz_reference reference dz_ide)
dz_add_library(dz_lsp lsp dz_libraries dz_rewrite)
dz_add_library(dz_hot hot dz_build)
dz_add_library(dz_commands commands dz_hot dz_lsp dz_libraries dz_reference dz_report dz_rewrite dz_testing)

target_compile_definitions(dz_support PUBLIC DZ_VERSION="${PROJECT_VERSION}")
target_include_directories(dz_project SYSTEM PRIVATE "${TOML_INCLUDE_DIR}")

# The precompiled header is made without exceptions, so the one file that needs them cannot use it.
add_library(dz_arguments OBJECT command_line/arguments.cpp)
target_compile_options(dz_arguments PRIVATE -fexceptions)
target_link_libraries(dz_arguments PRIVATE dz_support CLI11::CLI11)

# Static, so that it runs on any Linux; and not position-independent, so that it starts with nothing to relocate.
add_executable(dz main.cpp command_line/complete.cpp command_line/dispatch.cpp)
target_link_libraries(dz PRIVATE dz_arguments dz_commands)
target_link_options(dz PRIVATE -static -Wno-unused-command-line-argument)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  # Debian's libc and libm reach only the first 32 KiB of the global offset table, and lld does not report an entry beyond
  # that. Entries are in the order in which their symbols are met, so both are read whole before anything but the
  # start-up files, whose definitions then win over two in libc.
  target_link_options(dz PRIVATE -Wl,--allow-multiple-definition,--whole-archive,-lc,-lm,--no-whole-archive)
endif()
if(DZ_CAN_TUNE)
  # BOLT needs the relocations, and Debian 12's valgrind cannot read the libraries' debug information.
  target_link_options(dz PRIVATE -Wl,--emit-relocs,--strip-debug,--icf=all)
endif()
dz_use_common_headers(dz)
