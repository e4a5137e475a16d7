#compdef dz
# Completes the arguments of dz in zsh. `dz complete` lists the choices, and gives none where a path is wanted.

local -a choices
choices=(${(f)"$(${(Q)~words[1]} complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
choices=(${${choices//:/\\:}/$'\t'/:})
if (($#choices)); then
  _describe dz choices
else
  _files
fi
