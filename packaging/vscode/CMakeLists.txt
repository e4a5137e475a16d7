# The editor's extension. It needs packages from npm, so it is left out, with a note, where those cannot be had.

set(vsix "${CMAKE_CURRENT_BINARY_DIR}/dazzle.vsix")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.js syntaxes/*.json)
add_custom_command(
  OUTPUT "${vsix}"
  COMMAND "${CMAKE_COMMAND}" "-DVERSION=${PROJECT_VERSION}" "-DLICENSE=${PROJECT_SOURCE_DIR}/LICENSE" "-DVSIX=${vsix}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/Package.cmake"
  DEPENDS Package.cmake package.json package-lock.json language-configuration.json extension.vsixmanifest.in
          content-types.xml ${sources}
  COMMENT "Packaging the VS Code extension"
  VERBATIM)
add_custom_target(vscode_extension ALL DEPENDS "${vsix}")

install(FILES "${vsix}" DESTINATION share/dazzle/editors OPTIONAL)
install(FILES ../neovim/dazzle.lua ../helix/languages.toml DESTINATION share/dazzle/editors)
