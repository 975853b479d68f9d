#compdef tssh
_tssh() {
  local -a offers
  offers=(${(f)"$(command tssh completion zsh --line="${words[1,CURRENT-1]} $QIPREFIX$PREFIX" 2>/dev/null)"})
  if [[ $offers[1] == :files ]]; then
    compset -P '--*='
    _files
  else
    _describe tssh offers
  fi
}
# If zsh autoloads this file from $fpath, it must complete at once. If it is sourced, it registers _tssh.
if [[ $funcstack[1] == _tssh ]]; then _tssh; else compdef _tssh tssh; fi
