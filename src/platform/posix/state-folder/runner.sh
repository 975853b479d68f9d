# shellcheck shell=sh disable=SC2016,SC2154
# Runs one command in a session of its own, so that it ends the same way whatever happens to SSH, and leaves
# its output and status in the journal, which is its working directory. It prints a word when there is
# something to report. Before it stand presence.sh, and values for limit and may_kill.
# id launcher...

id=$1
shift
trap : HUP PIPE
tssh_create_pid_file "job~$id" || exit
# An exclusive create is what keeps a command from running twice.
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

# Its own process group: a timeout, or its own "kill 0", must not take this shell with it.
(
  exec <"$id.$t_shell.script" >>"$id.out" 2>>"$id.err"
  exec $t_setsid sh -c 'echo $$ 2>/dev/null >"$1.pid"; cd / && shift && exec "$@"' command "$id" "$@"
)
status=$?

if [ "$limit" != 0 ]; then
  if [ -e "$id.late" ]; then wait "$watchdog"; else kill "$watchdog" && kill -s TERM -- "-$watchdog"; fi
fi
# The command's text may hold a secret, and on a full disk its room is needed for the status.
true >"$id.$t_shell.script"
echo "$status" >"$id.status"
echo over
exit 0
