# Completes the arguments of dz in bash. `dz complete` lists the choices, and gives none where a path is wanted.
# shellcheck shell=bash

_dz() {
  local word words=()
  # Bash makes a word of the `=` in `--target=name`, which then reads as `--target name`.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == = ]] || words+=("$word")
  done
  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    COMPREPLY+=("$word")
  done < <("${1/#\~\//$HOME/}" complete -- "${words[@]}" "${2#=}" 2>/dev/null)
}

complete -o default -F _dz dz
