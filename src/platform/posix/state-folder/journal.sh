# shellcheck shell=sh disable=SC2034,SC2154,SC2016,SC2030,SC2031
# Operations, and the journal that lets a new shell go on where a lost one stopped. The controller sets
# t_runner to the text of runner.sh.

tssh_open_journal() {
  [ -d "$t_journal_dir" ] || mkdir -- "$t_journal_dir"
}

# id. Carries out tssh_op, unless an earlier operation of this request has failed.
tssh_do() {
  if [ -n "$t_failed" ]; then
    tssh_mark skipped
    return
  fi
  tssh_open_journal 2>/dev/null && echo "$1" 2>/dev/null >>"$t_journal_dir/begun"
  tssh_op 2>&1
  t_status=$?
  [ "$t_status" = 0 ] || t_failed=1
  tssh_mark "$t_status"
}

# path. Whoever cleans up after this shell removes it.
tssh_temporary() { printf '%s\n' "$1" >"$t_journal_dir/temporary.$$" || :; } 2>/dev/null

# path new-hash old-hash. The hash to expect, for a write that may already have happened.
tssh_expected_hash() {
  if [ -f "$1" ] && [ "$(tssh_sha256 - <"$1")" = "$2  -" ]; then echo "$2"; else echo "$3"; fi
}

# key note. The name alone is the debt, so a full disk does not lose it.
tssh_add_pending() {
  [ -d "$t_state/owed" ] || mkdir -- "$t_state/owed" || return
  true >>"$t_state/owed/$1" || return
  printf '%s\n' "$2" 2>/dev/null >"$t_state/owed/$1" || :
}

# The start of a script that runs by itself: what it needs to know of this session.
tssh_print_variables() {
  printf "t_boot='%s' t_setsid='%s' t_session='../%s' t_shell='%s'\n" "$t_boot" "$t_setsid" "${t_session##*/}" $$
}

# script argument. Runs a script of the journal where nothing that befalls SSH reaches it, and says "over"
# when it has ended. setsid does not leave a systemd cgroup. A script that is started twice must do nothing.
tssh_detach() {
  t_launch='sh "$@"'
  if [ -w /run/systemd/system ]; then t_launch='systemd-run --scope --quiet sh "$@" || sh "$@"'; fi
  # The second setsid forks. Unlike "&", that leaves the command's signals as they should be.
  # shellcheck disable=SC2086
  cd -- "$t_journal_dir" && $t_setsid $t_setsid sh -c "$t_launch; echo over" detached "$@" </dev/null 2>/dev/null
}

# id about limit may-kill launcher script. Starts a command, unless it has been started, and waits for it.
tssh_run() {
  t_id=$1 t_journal=$t_journal_dir/$1 t_may_kill=$4
  tssh_open_journal || return
  if [ ! -e "$t_journal.claim" ]; then
    printf '%s\n' "$2" >"$t_journal.about" && printf '%s\n' "$6" >"$t_journal.$$.script" &&
      { tssh_print_variables && printf 'limit=%s may_kill=%s\nset -- "$1" %s\n%s\n' "$3" "$4" "$5" "$t_runner"; } \
        >"$t_journal.$$.sh" || tssh_fail "Cannot write the journal in $t_state. Is the disk full?" || return
  fi
  {
    if [ -n "$t_live" ]; then tssh_tick 2>/dev/null </dev/null & fi
    if [ -e "$t_journal.claim" ]; then echo over; else tssh_detach "./$1.$$.sh" "$1"; fi
  } | tssh_await
}

tssh_fail() {
  printf '%s\n' "$*"
  return 1
}

tssh_tick() { while sleep 0.2 && echo tick; do :; done; }

tssh_command_is_over() {
  [ -s "$t_journal.status" ] || { [ -z "$t_may_kill" ] && [ -e "$t_journal.late" ]; } ||
    ! tssh_is_alive "$t_session~job~$t_id"
}

tssh_await() {
  t_ticks=0
  while read -r t_word && [ "$t_word" = tick ]; do
    t_ticks=$((t_ticks + 1))
    if { [ -e "$t_journal.claim" ] || [ "$t_ticks" -gt 600 ]; } && tssh_command_is_over; then break; fi
    tssh_follow
  done
  exec </dev/null
  until tssh_command_is_over; do
    tssh_follow
    tssh_short_sleep
  done
  tssh_follow
  tssh_await_shutdown
  [ -e "$t_journal.claim" ] || tssh_fail 'The command could not be started.'
} 2>/dev/null

# A command that a shutdown has ended has no outcome, and no further step may start. So the reply is held back
# until the shutdown takes this shell too, and the controller then finds the host rebooted.
tssh_await_shutdown() {
  t_exit=
  read -r t_exit <"$t_journal.status"
  [ "${t_exit:-128}" -ge 128 ] && [ -d /run/systemd/system ] || return 0
  [ "$(systemctl is-system-running)" != stopping ] || sleep 120
}

# Sends what the command has printed past t_out and t_err. t_live is the most to send at once, or "all".
tssh_follow() {
  [ -n "$t_live" ] || return 0
  tssh_relay out "$t_out"
  t_out=$t_sent
  tssh_relay err "$t_err"
  t_err=$t_sent
}

tssh_relay() {
  t_sent=$2
  [ -s "$t_journal.$1" ] || return 0
  # The command may be replacing wc.
  t_size=$(wc -c <"$t_journal.$1") || return 0
  t_size=$((t_size))
  if [ "$t_live" != all ] && [ "$((t_size - t_sent))" -gt "$t_live" ]; then t_sent=$((t_size - t_live)); fi
  while [ "$t_sent" -lt "$t_size" ]; do
    t_piece=$((t_size - t_sent > 4194304 ? 4194304 : t_size - t_sent))
    tail -c "+$((t_sent + 1))" "$t_journal.$1" | head -c "$t_piece"
    t_sent=$((t_sent + t_piece))
    tssh_mark "$1.$t_id.$t_sent"
  done
}

# good-statuses most-output. Four fields: the exit status, whether time ran out, and the ends of both outputs.
tssh_report() {
  t_exit=
  [ ! -s "$t_journal.status" ] || read -r t_exit <"$t_journal.status"
  printf '%s' "$t_exit"
  tssh_field
  [ ! -e "$t_journal.late" ] || printf late
  tssh_field
  [ ! -s "$t_journal.out" ] || tail -c "$2" "$t_journal.out"
  tssh_field
  [ ! -s "$t_journal.err" ] || tail -c "$2" "$t_journal.err"
  [ ! -e "$t_journal.late" ] || return 1
  case " $1 " in ' any ' | *" $t_exit "*) [ -n "$t_exit" ] ;; *) return 1 ;; esac
}

# id... The controller has read these journals, and what a command printed may be secret. The claims stay.
tssh_remove_journals() {
  for t_id; do
    shift
    t_journal=$t_journal_dir/$t_id
    set -- "$@" "$t_journal.about" "$t_journal".*.s* "$t_journal.out" "$t_journal.err" "$t_session~job~$t_id"~*
  done
  rm -f -- "$@"
}
