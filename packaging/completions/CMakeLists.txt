# Each under the name and in the folder that its shell searches.
install(FILES dz.bash DESTINATION share/bash-completion/completions RENAME dz)
install(FILES dz.zsh DESTINATION share/zsh/site-functions RENAME _dz)
install(FILES dz.fish DESTINATION share/fish/vendor_completions.d)
