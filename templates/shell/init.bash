__ccp_shims={{shims}}
__ccp_path=":$PATH:"
while [[ $__ccp_path == *":$__ccp_shims:"* ]]; do __ccp_path=${__ccp_path/":$__ccp_shims:"/:}; done
export PATH="$__ccp_shims${__ccp_path%:}"
unset __ccp_shims __ccp_path

# An older Claude installer's alias would go past the shim.
case $(alias claude 2>/dev/null) in */.claude/local/claude\') unalias claude ;; esac

_ccp() {
  local line=${COMP_LINE:0:COMP_POINT} candidate
  local word=${line##* }
  COMPREPLY=()
  # Bash replaces only what follows the last @, : or = in a word.
  while IFS= read -r candidate; do COMPREPLY+=("${candidate#"${word%"$2"}"}"); done < <(ccp __complete "$line")
}
complete -o default -F _ccp ccp
