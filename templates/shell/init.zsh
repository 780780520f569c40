() {
  local shims={{shims}}
  path=("$shims" "${(@)path:#$shims}")
}

# An older Claude installer's alias would go past the shim.
if [[ ${aliases[claude]-} == */.claude/local/claude ]]; then unalias claude; fi

_ccp() {
  local -a candidates
  candidates=(${(f)"$(ccp __complete "${words[1,CURRENT-1]} $PREFIX")"})
  if (( $#candidates )); then compadd -a candidates; else _files; fi
}
if (( ! $+functions[compdef] )); then autoload -Uz compinit && compinit -i; fi
compdef _ccp ccp
