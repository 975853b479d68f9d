# shellcheck shell=sh disable=SC2016,SC2154
# Runs one command detached, so that it finishes even if the SSH connection is lost. Its working directory is
# the journal, where it leaves the output and exit status. It prints "over" at the end, or "late" if the command
# times out and may not be killed. tssh_run puts liveness.sh and the variables limit and may_kill before this
# text.
# Arguments: id launcher...

id=$1
shift
trap : HUP PIPE
tssh_create_pid_file "job~$id" || exit
# The claim file is created exclusively. Only one runner can do that, so the command never runs twice.
set -C
true >"$id.claim" || { true >|"$id.$t_shell.script" && exit 0; } || exit
set +C

if [ "$limit" != 0 ]; then
  $t_setsid sh -c '
    sleep "$2" 2>/dev/null || sleep $((${2%.*} + 1))
    : >"$1.late"
    [ -n "$3" ] || { echo late; exit; }
    read -r pid <"$1.pid"
    kill -s TERM -- "-$pid" || kill -s TERM "$pid"
    for _ in 1 2 3 4 5 6 7 8 9 10; do
      kill -s 0 -- "-$pid" || kill -s 0 "$pid" || exit
      sleep 0.2 || sleep 1
    done
    kill -s KILL -- "-$pid" || kill -s KILL "$pid"
  ' timeout "$id" "$limit" "$may_kill" &
  watchdog=$!
fi

# The command gets its own process group, so that a timeout or its own "kill 0" does not kill this runner.
(
  exec <"$id.$t_shell.script" >>"$id.out" 2>>"$id.err"
  exec $t_setsid sh -c 'echo $$ 2>/dev/null >"$1.pid"; cd / && shift && exec "$@"' command "$id" "$@"
)
status=$?

if [ "$limit" != 0 ]; then
  if [ -e "$id.late" ]; then wait "$watchdog"; else kill "$watchdog" && kill -s TERM -- "-$watchdog"; fi
fi
# Empty the script: it may hold a secret, and on a full disk its space is needed for the status.
true >"$id.$t_shell.script"
echo "$status" >"$id.status"
echo over
exit 0
