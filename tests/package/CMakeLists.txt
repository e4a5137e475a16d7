function(dz_add_package_test name labels)
  add_test(NAME package.${name} COMMAND "${DZ_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  set_tests_properties(package.${name} PROPERTIES FIXTURES_REQUIRED installed LABELS "${labels}" ENVIRONMENT
                       "DZ_BUILD=${PROJECT_BINARY_DIR};DZ_INSTALL=${CMAKE_INSTALL_PREFIX};PYTHONPATH=${PROJECT_SOURCE_DIR}/packaging/release")
endfunction()

dz_add_package_test(installer "")
dz_add_package_test(completions "")
dz_add_package_test(package slow)
