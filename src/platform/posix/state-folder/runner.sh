# shellcheck shell=sh disable=SC2016,SC2034,SC2154
# Runs one command detached, so that it finishes even if the SSH connection is lost. Its working directory is
# the journal, where it leaves the output and exit status. It prints "over" at the end, or "late" if the command
# times out and goes on running. Before this text come liveness.sh, timeout.sh, output.sh, and the variables
# limit, may_kill, live and t_token.
# Arguments: id launcher...

id=$1
shift
trap : HUP PIPE
tssh_create_pid_file "job~$id" || exit
# The claim file is created exclusively. Only one runner can do that, so the command never runs twice.
set -C
true >"$id.claim" || { true >|"$id.$t_shell.script" && exit 0; } || exit
set +C

keep=131072
[ "$live" != all ] || keep=12582912

if [ "$limit" != 0 ]; then
  {
    tssh_await_timeout "$limit"
    true >"$id.late"
    [ -n "$may_kill" ] || { echo late && exit; }
    for _ in 1 2 3 4 5 6 7 8 9 10; do read -r pid <"$id.pid" && break; tssh_short_sleep; done
    survivors=$(tssh_end_command "$pid" "$@")
    [ -z "$survivors" ] || { echo "$survivors" >"$id.survivors"; echo late; }
  } &
  watchdog=$!
fi

# Prints the command's exit status, then "timer PID", and "closed" for each stream that is stored whole. A child
# of the command may keep a stream open, so the timer prints "waited" after half a second.
run_command() {
  {
    {
      # The command gets its own process session, so that a timeout or its own "kill 0" does not kill this runner.
      (exec $t_setsid sh -c 'echo $$ 2>/dev/null >"$1.pid"; cd / && shift && exec "$@"' command "$id" "$@" \
        <"$id.$t_shell.script" 2>&1 >&3 3>&- 4>&-)
      echo "$?" >&4
    } | start_storing err
  } 3>&1 | start_storing out
  true >"$id.ended"
  # Many short sleeps stretch on a busy host, as the storing does.
  {
    trap 'kill $!; exit' TERM
    for _ in 1 2 3 4 5 6 7 8 9 10; do
      sleep 0.05 &
      wait $! || { sleep 1 && break; }
    done
    echo waited
  } &
  echo "timer $!"
} 4>&1

# Reads what run_command prints. Prints the exit status once the output is stored.
await_output() {
  read -r status
  for _ in 1 2 3; do
    read -r word pid
    case $word in timer) timer=$pid ;; waited) timer= && break ;; esac
  done
  [ -z "$timer" ] || kill "$timer"
  echo "$status"
}

status=$(run_command "$@" | await_output)

if [ "$limit" != 0 ]; then
  kill "$watchdog"
  wait "$watchdog"
fi
# Empty the script: it may hold a secret, and on a full disk its space is needed for the status.
true >"$id.$t_shell.script"
echo "$status" >"$id.status"
echo over
exit 0
