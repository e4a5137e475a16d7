# The language server and the editors' set-ups, used through the install.

function(dz_add_editor_test name labels)
  add_test(NAME editors.${name} COMMAND ${ARGN} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(editors.${name} PROPERTIES FIXTURES_REQUIRED installed LABELS "${labels}" SKIP_RETURN_CODE 77
    ENVIRONMENT "DZ=${CMAKE_INSTALL_PREFIX}/bin/dz;EXTENSION_BUILD=${PROJECT_BINARY_DIR}/packaging/vscode")
endfunction()

dz_add_editor_test(server "" python3 -B -m unittest test_protocol test_diagnostics test_navigation test_editing test_views)
dz_add_editor_test(damage slow python3 -B -m unittest test_damage)
dz_add_editor_test(neovim slow sh -c "command -v nvim || exit 77 && python3 -B -m unittest test_neovim")
dz_add_editor_test(vscode slow sh -c "command -v node || exit 77 && node vscode_test.js")
