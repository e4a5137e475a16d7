find_package(GTest REQUIRED)

# tests/unit/<stage>_test.cpp and tests/unit/<stage>/*.cpp make the program unit_<stage>, which links that stage alone.
foreach(stage base syntax expand declare check flow lower emit frontend)
  file(GLOB sources CONFIGURE_DEPENDS unit/${stage}_*.cpp unit/${stage}/*.cpp)
  if(sources)
    add_executable(unit_${stage} ${sources})
    target_link_libraries(unit_${stage} PRIVATE dz_${stage} GTest::gtest_main)
    dz_use_common_headers(unit_${stage})
    add_test(NAME unit.${stage} COMMAND unit_${stage} --gtest_brief=1)
  endif()
endforeach()
