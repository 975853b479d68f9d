# shellcheck shell=sh disable=SC2034,SC2154
# Enforces a step's timeout on the host. The controller puts the text of end-processes.sh in t_end_processes.

# Sets t_now to a time in milliseconds, and t_tick to the clock's step. Without /proc it counts whole seconds.
tssh_read_clock() {
  if read -r t_now _ </proc/uptime; then t_now=${t_now%.*}${t_now#*.}0 t_tick=10; else t_now=$(date +%s)000 t_tick=1000; fi
} 2>/dev/null

# Arguments: milliseconds. Sets the deadline that all commands of a request share. One tick of the clock is added,
# so that it never comes early.
tssh_set_deadline() {
  tssh_read_clock
  t_deadline=$((t_now + $1 + t_tick))
}

# Prints the seconds until the deadline. It is never 0, which would mean no timeout.
tssh_time_left() {
  tssh_read_clock
  t_left=$((t_deadline > t_now ? t_deadline - t_now : 1))
  printf '%d.%03d' "$((t_left / 1000))" "$((t_left % 1000))"
}

# Sets t_token to a new value for TSSH_COMMAND, the variable that marks the processes of a command with a timeout.
tssh_new_token() {
  tssh_read_clock
  # Several commands may start within a second, so a coarse clock needs the pid of a new process too.
  [ "$t_tick" = 10 ] || t_now=$t_now-$(sh -c 'echo $$')
  t_token=$$-$t_now-end
}

# Arguments: seconds. Sleeps that long, for a subshell in the background. A TERM meanwhile ends the subshell, and
# a later one is ignored. The sleep gets KILL, because a child that has only just been forked still has the trap,
# and loses a TERM.
tssh_await_timeout() {
  trap 'kill -s KILL $!; exit' TERM
  sleep "$1" &
  wait $! || { sleep $((${1%.*} + 1)) & wait $!; }
  trap '' TERM
} >/dev/null 2>&1

# Arguments: pid launcher... Ends the command that has this pid and $t_token. Prints the pids that live on. Only
# root may signal another user's processes, so any other login first tries it through the launcher of "runas".
tssh_end_command() (
  t_script="set -- '$1' $t_token; $t_end_processes"
  shift
  cd / || exit
  if [ $# -gt 1 ] && [ "$(id -u)" != 0 ]; then printf '%s\n' "$t_script" | "$@" >/dev/null; fi
  printf '%s\n' "$t_script" | sh
) 2>/dev/null
