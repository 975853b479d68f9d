# shellcheck shell=bash
_tssh() {
  local line
  COMPREPLY=()
  while IFS= read -r line; do
    case $line in
      :files) compopt -o default 2>/dev/null ;;
      *) COMPREPLY+=("$line") ;;
    esac
  done < <(command tssh completion bash --line="${COMP_LINE:0:COMP_POINT}" --word="${2-${COMP_WORDS[COMP_CWORD]}}" 2>/dev/null)
}
complete -F _tssh tssh
