# README.md gives the command of a long run.
add_test(NAME soundness COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/run.py" --dz "${CMAKE_INSTALL_PREFIX}/bin/dz" --count 60)
set_tests_properties(soundness PROPERTIES FIXTURES_REQUIRED installed LABELS slow)
