# shellcheck shell=sh disable=SC2154,SC2016
# Users' commands. Their text reaches a shell on its standard input, never in an argument list.
# The controller sets t_runner to the text of runner.sh.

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

# id limit may-kill good-statuses most-output script launcher...
tssh_run() {
  t_journal=$t_job/$1 t_limit=$2 t_may_kill=$3 t_good=$4 t_most=$5
  # Claiming the id is what keeps a command from running twice.
  mkdir -- "$t_journal" && printf '%s\n' "$6" >"$t_journal/script" || return 1
  shift 6
  # The second setsid forks. Unlike "&", that leaves the command's signals as they should be.
  # shellcheck disable=SC2086
  t_status=$($t_setsid $t_setsid sh -c "$t_runner" tssh "$t_journal" "$t_setsid" "$t_limit" "$t_may_kill" "$@" \
    </dev/null 2>/dev/null | { read -r t_word && printf '%s' "$t_word"; })
  tssh_report
}

# Four fields: the exit status, whether time ran out, and the ends of both outputs.
tssh_report() {
  printf '%s' "$t_status"
  tssh_field
  [ ! -e "$t_journal/late" ] || printf late
  tssh_field
  [ ! -s "$t_journal/out" ] || tail -c "$t_most" "$t_journal/out"
  tssh_field
  [ ! -s "$t_journal/err" ] || tail -c "$t_most" "$t_journal/err"
  [ ! -e "$t_journal/late" ] || return 1
  case " $t_good " in ' any ' | *" $t_status "*) [ -n "$t_status" ] ;; *) return 1 ;; esac
}

# The controller has read these journals, and what a command printed may be secret. The claims stay.
tssh_forget() {
  for t_id; do
    shift
    set -- "$@" "$t_job/$t_id/script" "$t_job/$t_id/out" "$t_job/$t_id/err"
  done
  rm -f -- "$@"
}
