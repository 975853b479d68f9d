# shellcheck shell=sh disable=SC2154,SC2016
# Users' commands. Their text reaches a shell on its standard input, never in an argument list.

# limit launcher script. For what only reads: not detached, no journal, and killed past its limit.
tssh_try() {
  if [ "$1" = 0 ]; then
    printf '%s\n' "$3" | eval "$2"
    return
  fi
  printf '%s\n' "$3" | eval "exec $t_setsid $2" &
  t_tried=$!
  $t_setsid sh -c 'sleep "$1" || sleep $((${1%.*} + 1)); kill -s KILL -- "-$2" || kill -s KILL "$2"' \
    tssh-timeout "$1" "$t_tried" </dev/null >/dev/null 2>&1 &
  t_watchdog=$!
  wait "$t_tried" 2>/dev/null
  t_status=$?
  { kill "$t_watchdog" && kill -s TERM -- "-$t_watchdog"; } 2>/dev/null
  return "$t_status"
}

# Like tssh_try, but prints the exit status and nothing else.
tssh_test() {
  tssh_try "$@" >/dev/null 2>&1
  t_status=$?
  printf '%s ' "$t_status"
  return "$t_status"
}
