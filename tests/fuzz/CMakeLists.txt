# The language server is linked without the libraries that import headers and run CMake: see no_libraries.cpp.
file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp)
add_library(dz_fuzz_targets OBJECT ${sources} mutate.cpp no_libraries.cpp program.cpp targets.cpp
                                   ../../toolchain/libraries/header_search.cpp)
target_link_libraries(dz_fuzz_targets PUBLIC $<TARGET_FILE:dz_lsp> dz_project dz_report dz_rewrite dz_test_harness)
dz_use_common_headers(dz_fuzz_targets)

dz_add_test_program(fuzz_replay SOURCES limits_test.cpp replay_test.cpp LIBRARIES dz_fuzz_targets)
add_test(NAME fuzz.replay COMMAND fuzz_replay --gtest_brief=1 --gtest_filter=-Limits.*)
add_test(NAME fuzz.limits COMMAND fuzz_replay --gtest_brief=1 --gtest_filter=Limits.*)
set_tests_properties(fuzz.limits PROPERTIES LABELS slow)

# Every preset knows how to compile it, for the linter.
add_executable(dz_fuzz EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(dz_fuzz PRIVATE dz_fuzz_targets)
target_link_options(dz_fuzz PRIVATE -fsanitize=fuzzer)
dz_use_common_headers(dz_fuzz)
