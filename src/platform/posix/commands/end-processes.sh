# shellcheck shell=sh disable=SC2086
# Ends the processes of a command that has timed out: first with TERM, and two seconds later with KILL. Prints
# the pids of those that live on, such as another user's. It is a script and not a function, so that it can run
# as the command's user.
# Arguments: pid token. The pid leads the command's process session, and the token is its TSSH_COMMAND.
leader=$1 token=$2 found=' '

# Sets "found" to the living processes that are in the session, have the token in their environment, were found
# before, or descend from one of those. The token finds a daemon, which has left both its session and its parent.
scan() {
  if [ ! -r /proc/self/stat ]; then
    scan_with_ps
    return
  fi
  marked=$(grep -l "TSSH_COMMAND=$token" /proc/[0-9]*/environ)
  known=" $leader$found" found=' ' grown=1
  while [ -n "$grown" ]; do
    grown=
    for stat in /proc/[0-9]*/stat; do
      read -r line <"$stat" || continue
      pid=${line%% *}
      # The fields after the program's name: state, parent, process group, session.
      set -- ${line##*) }
      case $found in *" $pid "*) continue ;; esac
      case $known$marked in
        *" $pid "* | */proc/$pid/*) ;;
        *) case $found in *" $2 "*) ;; *) [ "$4" = "$leader" ] || continue ;; esac ;;
      esac
      [ "$1" = Z ] || found="$found$pid " grown=1
    done
  done
}

# The same where there is no /proc. "e" makes ps show the environment. Without ps, only the leader's group is found.
scan_with_ps() {
  if table=$(ps axeww -o pid= -o ppid= -o stat= -o command=); then
    found=$(printf '%s\n' "$table" | awk -v known=" $leader$found" -v token="$token" '$3 !~ /^Z/ {
      parent[$1] = $2
      if (index(known, " " $1 " ") || index($0, "TSSH_COMMAND=" token)) found[$1] = 1
    } END {
      do { grown = 0; for (pid in parent) if (!(pid in found) && parent[pid] in found) grown = found[pid] = 1 } while (grown)
      printf " "; for (pid in found) printf "%s ", pid
    }')
  else
    found=' '
    if kill -s 0 -- "-$leader"; then found=" -$leader "; elif kill -s 0 "$leader"; then found=" $leader "; fi
  fi
}

any_lives() {
  for pid in $found; do
    if read -r line <"/proc/$pid/stat"; then
      case ${line##*) } in Z*) ;; *) return 0 ;; esac
    elif kill -s 0 -- "$pid"; then
      return 0
    fi
  done
  return 1
}

# Arguments: signal tenths-of-a-second. Signals the processes, and waits up to that long for them to end.
end_with() {
  scan
  [ "$found" != ' ' ] || exit 0
  for pid in $found; do kill -s "$1" -- "$pid"; done
  waits=$2
  while [ "$waits" -gt 0 ] && any_lives; do
    sleep 0.1 || { sleep 1 && waits=$((waits - 9)); }
    waits=$((waits - 1))
  done
}

end_with TERM 20
end_with KILL 5
# A process may have forked between the scan and the signal.
kill -s KILL -- "-$leader"
end_with KILL 5
scan
echo $found
