# shellcheck shell=sh disable=SC2154,SC2016
# Runs users' commands that only read, such as guards and check_cmd. A command's text goes to a shell's standard
# input, never into an argument list, where other users could see it.

# Arguments: timeout-seconds launcher script. Feeds the script to the launcher, a shell command line, and
# returns its exit status. It is killed after the timeout (0 for none). It is not detached and has no journal.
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

# Like tssh_try, but discards the command's output and prints its exit status.
tssh_test() {
  tssh_try "$@" >/dev/null 2>&1
  t_status=$?
  printf '%s ' "$t_status"
  return "$t_status"
}
