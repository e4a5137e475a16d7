# Clang, lld and the code generators, linked statically.

set(backends X86 AArch64 WebAssembly)
set(clang_libraries CodeGen Frontend Driver Options Serialization Parse Sema Analysis AnalysisLifetimeSafety APINotes
                    Edit ASTMatchers AST Lex Basic Support)
set(lld_libraries ELF COFF MinGW MachO Wasm Common)
set(llvm_components lto dtlto option coverage frontenddriver windowsdriver libdriver symbolize objcopy)

dz_llvm_config(omitted --targets-built)
separate_arguments(omitted)
foreach(backend IN LISTS backends)
  list(REMOVE_ITEM omitted ${backend})
  string(TOLOWER ${backend} component)
  list(APPEND llvm_components ${component}codegen ${component}asmparser)
endforeach()
list(TRANSFORM omitted REPLACE ".+" "DZ_OMITTED_BACKEND(\\0)\n")
string(JOIN "" omitted ${omitted})
file(CONFIGURE OUTPUT omitted_backends.def CONTENT "${omitted}")

dz_llvm_config(llvm_libraries --link-static --libfiles ${llvm_components})
separate_arguments(llvm_libraries)
list(FILTER llvm_libraries EXCLUDE REGEX Polly)
list(TRANSFORM clang_libraries REPLACE ".+" "${LLVM_LIBRARY_DIR}/libclang\\0.a")
list(TRANSFORM lld_libraries REPLACE ".+" "${LLVM_LIBRARY_DIR}/liblld\\0.a")

dz_add_library(dz_clang_driver . dz_foreign dz_emit ${clang_libraries} ${lld_libraries} ${llvm_libraries} llvm_support)
target_include_directories(dz_clang_driver PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
