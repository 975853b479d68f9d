# shellcheck shell=sh disable=SC2154,SC2016
# Runs users' commands that only read, such as guards and check_cmd. A command's text goes to a shell's standard
# input, never into an argument list, where other users could see it.

# Arguments: launcher script. Feeds the script to the launcher, a shell command line, and returns its exit status.
# It is not detached and has no journal.
tssh_feed() { printf '%s\n' "$2" | eval "$1"; }

# Arguments: timeout-seconds launcher script [end-children]. Like tssh_feed. After the timeout (0 for none) its
# processes are ended, and the status is 137, or 138 if some live on. With end-children, a command with a timeout
# that ends in time leaves no process either.
tssh_try() {
  if [ "$1" = 0 ]; then
    tssh_feed "$2" "$3"
    return
  fi
  tssh_new_token
  # The waiting is done in the background, because a process that cannot be killed would never end the wait.
  { { tssh_start_timed "$@" 2>/dev/null & } | tssh_finish_timed "$2" "${4-}"; } 7>&1 8>&2
}

# Takes the arguments of tssh_try, and runs the command with its output on descriptors 7 and 8. Prints its exit
# status or "late", whichever comes first, and its pid.
tssh_start_timed() {
  printf '%s\n' "export TSSH_COMMAND=$t_token" "$3" | eval "exec $t_setsid $2 >&7 2>&8 7>&- 8>&-" &
  t_tried=$!
  exec 7>&- 8>&-
  { tssh_await_timeout "$1" && echo "late $t_tried"; } &
  wait "$t_tried"
  echo "$? $t_tried"
  kill $!
}

# Arguments: launcher end-children. Reads what tssh_start_timed prints, and returns the status for tssh_try.
tssh_finish_timed() {
  read -r t_status t_tried
  [ "$t_status" != late ] && [ -z "$2" ] || t_survivors=$(eval "tssh_end_command $t_tried $1")
  [ "$t_status" = late ] || return "$t_status"
  [ -n "$t_survivors" ] || { echo 'It timed out, and was ended.' >&2 && return 137; }
  echo "It timed out, and these processes could not be ended: $t_survivors" >&2
  return 138
}

# Arguments: timeout-seconds script. Runs a file's check_cmd. If that fails, it prints why, with the last lines of
# output. The output is read up to a marker and not to its end, which a child in the background would put off.
tssh_check_content() {
  t_output=$({ tssh_try "$1" sh "$2" end-children 2>&1; echo "$t_mark=$?="; } | grep -a -m 1 -B 20 "$t_mark=")
  t_status=${t_output##*"$t_mark="}
  [ "$t_status" != 0= ] || return 0
  printf 'check_cmd rejected the new content (exit %s):\n%s\n' "${t_status%=}" "${t_output%"$t_mark="*}"
  return 1
}

# Arguments: a call of tssh_feed or tssh_try. Discards the command's output and prints its exit status.
tssh_test() {
  "$@" >/dev/null 2>&1
  t_status=$?
  printf '%s ' "$t_status"
  return "$t_status"
}

# Arguments: bytes, and then those of tssh_try. Passes on only that much of the command's stdout.
tssh_try_bounded() {
  t_bytes=$1
  shift
  { t_status=$({ { tssh_try "$@" 3>&- 4>&-; echo $? >&4; } | head -c "$t_bytes" >&3; } 4>&1); } 3>&1
  return "$t_status"
}
