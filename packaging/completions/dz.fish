# Completes the arguments of dz in fish. `dz complete` lists the choices, and gives none where a path is wanted.

function __dz_choices
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l current (commandline --current-token --cut-at-cursor)
    set -g __dz_found ($words[1] complete -- $words[2..] "$current" 2>/dev/null)
    set -q __dz_found[1]
end

complete --command dz --condition __dz_choices --no-files --arguments '$__dz_found'
