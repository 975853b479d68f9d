# shellcheck shell=sh disable=SC2016
# Runs one command in a session of its own, so that it ends the same way whatever happens to SSH, and leaves
# its output and status in its journal. It prints one word when there is something to report.
# journal setsid limit may-kill launcher...

journal=$1 setsid=$2 limit=$3 may_kill=$4
shift 4
trap : HUP PIPE

if [ "$limit" != 0 ]; then
  $setsid sh -c '
    sleep "$2" 2>/dev/null || sleep $((${2%.*} + 1))
    : >"$1/late"
    [ -n "$3" ] || { echo late; exit; }
    read -r pid <"$1/pid"
    kill -s TERM -- "-$pid" || kill -s TERM "$pid"
    for _ in 1 2 3 4 5 6 7 8 9 10; do
      kill -s 0 -- "-$pid" || kill -s 0 "$pid" || exit
      sleep 0.2 || sleep 1
    done
    kill -s KILL -- "-$pid" || kill -s KILL "$pid"
  ' tssh-timeout "$journal" "$limit" "$may_kill" &
  watchdog=$!
fi

# Its own process group: a timeout, or its own "kill 0", must not take this shell with it.
(
  exec <"$journal/script" >>"$journal/out" 2>>"$journal/err"
  exec $setsid sh -c 'echo $$ >"$1/pid" && shift && exec "$@"' tssh "$journal" "$@"
)
status=$?

if [ "$limit" != 0 ]; then
  if [ -e "$journal/late" ]; then wait "$watchdog"; else kill "$watchdog" && kill -s TERM -- "-$watchdog"; fi
fi
echo "$status" >"$journal/status"
echo "$status"
