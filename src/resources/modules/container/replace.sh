# shellcheck shell=sh
# Puts a new container in the place of NAME, if there is one. If the new one does not run, the old one is put back.
# The new one is created first, so that a wrong option stops nothing. Its variables are on standard input.
# STOP holds options for `stop`, and each line of CONNECTIONS the arguments of a `network connect`.
# EXPECT is `running`, `started` if it may also exit with 0, or `created` if it is not to be started.
# Usage: replace.sh ENGINE NAME STOP CONNECTIONS EXPECT SECONDS CREATE_ARGUMENT...
# shellcheck disable=SC2086 # STOP and a connection are lists of words.
set -f
tssh_engine=$1 tssh_name=$2 tssh_stop=$3 tssh_connections=$4 tssh_expect=$5 tssh_seconds=$6
shift 6
tssh_new=$tssh_name.tssh-new tssh_old=$tssh_name.tssh-old

engine() { "$tssh_engine" "$@" >/dev/null; }
show() { "$tssh_engine" container inspect --format "$2" "$1" 2>/dev/null; }
discard() { engine rm --force "$1" 2>/dev/null; }

# An engine takes a name that no container has, such as "db", for the beginning of another one's id.
status() {
  tssh_shown=$(show "$1" '{{.Name}} {{.State.Status}}')
  case ${tssh_shown#/} in "$1 "*) echo "${tssh_shown#* }" ;; esac
}

connect() {
  echo "$tssh_connections" | while read -r tssh_connection; do
    [ -z "$tssh_connection" ] || engine network connect $tssh_connection "$tssh_new" </dev/null || exit
  done
}

starts() {
  [ "$tssh_expect" != created ] || return 0
  engine start "$tssh_name" || return
  sleep "$tssh_seconds"
  tssh_state=$(show "$tssh_name" '{{.State.Status}} {{.RestartCount}} {{.State.ExitCode}}')
  case "$tssh_expect $tssh_state" in *' running 0 '* | 'started exited 0 0' | 'started stopped 0 0') return ;; esac
  "$tssh_engine" logs --tail 8 "$tssh_name" >&2
  case $tssh_state in
    exited* | stopped*) echo "The new container exited with code ${tssh_state##* }." >&2 ;;
    *) echo 'The new container did not keep running.' >&2 ;;
  esac
  return 1
}

# Ends the script, with the old container back under its name.
restore() {
  discard "$1"
  [ -n "$tssh_was" ] || exit 1
  case $tssh_was in running | restarting | paused) tssh_ran=yes ;; *) tssh_ran= ;; esac
  if engine rename "$tssh_old" "$tssh_name" && { [ -z "$tssh_ran" ] || engine start "$tssh_name"; }; then
    echo 'The old container is back.' >&2
  else
    echo 'The old container could not be put back.' >&2
  fi
  exit 1
}

# The old container has its other name if the host went down during a replacement, which is then undone.
discard "$tssh_new"
if [ -n "$(status "$tssh_old")" ]; then
  [ -z "$(status "$tssh_name")" ] || discard "$tssh_name"
  engine rename "$tssh_old" "$tssh_name" || exit
  tssh_was=running
else
  tssh_was=$(status "$tssh_name")
fi

if ! { engine create --name="$tssh_new" "$@" && connect; }; then
  discard "$tssh_new"
  exit 1
fi
if [ -n "$tssh_was" ]; then
  engine rename "$tssh_name" "$tssh_old" || { discard "$tssh_new"; exit 1; }
  [ "$tssh_was" != paused ] || engine unpause "$tssh_old"
  engine stop $tssh_stop "$tssh_old" || restore "$tssh_new"
fi
engine rename "$tssh_new" "$tssh_name" || restore "$tssh_new"
starts || restore "$tssh_name"
[ -z "$tssh_was" ] || engine rm --force "$tssh_old"
