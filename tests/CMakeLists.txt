find_package(GTest REQUIRED)

function(dz_add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  dz_use_common_headers(${name})
endfunction()

# Tests of the product run the install, which this brings up to date first.
add_test(NAME install COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}")
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)

# `labels` may hold `slow`, which `./dev test quick` leaves out.
function(dz_add_product_test name program filter labels)
  add_test(NAME ${name} COMMAND ${program} --gtest_brief=1 "--gtest_filter=${filter}")
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED installed LABELS "${labels}")
endfunction()

add_library(dz_test_harness STATIC harness/sandbox.cpp harness/findings.cpp harness/changing_project.cpp)
target_link_libraries(dz_test_harness PUBLIC llvm_support)
set_source_files_properties(harness/sandbox.cpp PROPERTIES COMPILE_DEFINITIONS
  "DZ_REPOSITORY=\"${PROJECT_SOURCE_DIR}\";DZ_INSTALL_FOLDER=\"${CMAKE_INSTALL_PREFIX}\";DZ_TEST_CACHE=\"${CMAKE_CURRENT_BINARY_DIR}/cache\"")
dz_use_common_headers(dz_test_harness)

# unit/<library>_*.cpp and unit/<library>/*.cpp make the program unit_<library>, which links dz_<library>.
foreach(library base syntax expand declare check flow ties lower emit format ide frontend report rewrite
                support testing project build clang_driver)
  file(GLOB sources CONFIGURE_DEPENDS unit/${library}_*.cpp unit/${library}/*.cpp)
  if(sources)
    dz_add_test_program(unit_${library} SOURCES ${sources} LIBRARIES dz_${library} dz_test_harness)
    add_test(NAME unit.${library} COMMAND unit_${library} --gtest_brief=1)
  endif()
endforeach()

# The runtime is not part of dz, so its tests compile it themselves, and with its checks.
file(GLOB sources CONFIGURE_DEPENDS unit/runtime/*.cpp ../runtime/*.cpp)
add_executable(unit_runtime ${sources})
target_include_directories(unit_runtime PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(unit_runtime PRIVATE -UNDEBUG -fwrapv)
target_link_libraries(unit_runtime PRIVATE GTest::gtest_main)
add_test(NAME unit.runtime COMMAND unit_runtime --gtest_brief=1)

dz_add_test_program(language_tests SOURCES harness/language_tests.cpp LIBRARIES dz_test_harness)
file(GLOB areas CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/language" language/*)
list(REMOVE_ITEM areas README.md)
list(APPEND areas tour)  # the manual's examples
foreach(area IN LISTS areas)
  dz_add_product_test(language.debug.${area} language_tests "debug/${area}.*" "")
  dz_add_product_test(language.release.${area} language_tests "release/${area}.*" slow)
  dz_add_product_test(language.gcc.${area} language_tests "gcc/${area}.*" slow)
  dz_add_product_test(language.sanitized.${area} language_tests "sanitized/${area}.*" slow)
endforeach()
dz_add_product_test(language.races.threads language_tests "races/threads.*" slow)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/soundness/CMakeLists.txt")
  add_subdirectory(soundness)
endif()

add_test(NAME sysroots COMMAND "${DZ_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/targets/packages_test.py")
add_subdirectory(package)

add_subdirectory(editors)
add_subdirectory(fuzz)

dz_add_test_program(bench_tests SOURCES bench/programs_test.cpp LIBRARIES dz_test_harness)
dz_add_product_test(bench.programs bench_tests "*" slow)

file(GLOB sources CONFIGURE_DEPENDS toolchain/*.cpp)
dz_add_test_program(toolchain_tests SOURCES ${sources} LIBRARIES dz_test_harness)
set(suites "")
function(dz_add_toolchain_test name filter labels)
  dz_add_product_test(toolchain.${name} toolchain_tests "${filter}" "${labels}")
  set(suites "${suites}${filter}:" PARENT_SCOPE)
endfunction()
dz_add_toolchain_test(manifests "Manifests.*:Manual.*" "")
dz_add_toolchain_test(commands "Commands.*:Clean.*:Watch.*" "")
dz_add_toolchain_test(rewriting "Fix.*:Fmt.*:Expand.*" "")
dz_add_toolchain_test(git "Git.*" slow)
dz_add_toolchain_test(harness "Tests.*:Benchmarks.*" slow)
dz_add_toolchain_test(sanitizers "Sanitizers.*" slow)
dz_add_toolchain_test(builds "Builds.*" slow)
dz_add_toolchain_test(compilers "Compilers.*" slow)
dz_add_toolchain_test(recipes "Recipes.*:Imports.*" slow)
dz_add_toolchain_test(c_tools "CTools.*:Launchers.*:Hosts.*" slow)
dz_add_toolchain_test(choosing_targets "ChoosingTargets.*:Capabilities.*" "")
dz_add_toolchain_test(targets "Targets.*:Targets/Hosted.*:Targets/Mac.*:Targets/Bare.*" slow)
dz_add_toolchain_test(reproducible "Targets/Reproducible.*" slow)
dz_add_toolchain_test(sdks "Sdks.*" slow)
dz_add_toolchain_test(never_stale "NeverStale.*" slow)
dz_add_toolchain_test(hot "Hot.*:Scripts.*:Restarts.*" slow)
dz_add_toolchain_test(hot_scenarios "Hot/HotScenarios.*" slow)
dz_add_toolchain_test(hot_sessions "HotSessions.*" slow)
# Whatever is left, so that a new suite is never forgotten.
dz_add_product_test(toolchain.others toolchain_tests "-${suites}" slow)
