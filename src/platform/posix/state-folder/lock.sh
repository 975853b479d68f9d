# shellcheck shell=sh disable=SC2034,SC2154,SC3067
# A session's life in the state folder: entering, the lock, and leaving.

# Makes the folder $1 if need be, and succeeds only if it is ours and nobody else can have put things in it.
tssh_create_state_folder() {
  [ -d "$1" ] || mkdir -p -- "$1" || return
  if [ -L "$1" ] || [ ! -O "$1" ] || [ ! -w "$1" ]; then
    printf '%s is a symlink, is read-only, or belongs to another user.\n' "$1"
    return 1
  fi
  [ -d "$1/sessions" ] || chmod 700 "$1" || return
  t_state=$1
}

# seconds. Shows that this shell is here, and ends it if its controller stays silent for that long.
tssh_register() {
  [ -d "$t_state/sessions" ] || mkdir -p -- "$t_state/sessions" "$t_state/owed" || return
  [ -n "$t_format" ] || echo 1 2>/dev/null >"$t_state/format"
  tssh_create_pid_file shell && true >>"$t_session.beat" || return
  tssh_heartbeat working
  (exec </dev/null >/dev/null 2>&1 && tssh_watch_controller "$1") &
  t_watcher=$!
}

# Without truncating, which some file systems answer with a flush.
tssh_heartbeat() { echo "$*" 1<>"$t_session.beat" || true; } 2>/dev/null

tssh_watch_controller() {
  trap 'kill $!; exit' TERM
  t_silent_seconds=0 t_heartbeat=''
  while tssh_start_time $$; do
    if [ "$t_silent_seconds" -ge "$1" ]; then
      trap '' TERM
      tssh_end_shell $$
      return
    fi
    sleep 1 &
    if wait $!; then tssh_count_silence; fi
  done
}

# pid. Ends a shell, and sets t_process_tree to what it had started. Detached commands are not among those.
tssh_end_shell() {
  kill -s STOP "$1"
  t_process_tree=" $1 " t_grown=1
  while [ -n "$t_grown" ]; do
    t_grown=
    for t_stat in /proc/[0-9]*/stat; do
      read -r t_line <"$t_stat" || continue
      t_parent=${t_line##*) ? }
      case $t_process_tree in *" ${t_line%% *} "*) ;; *" ${t_parent%% *} "*) t_process_tree="$t_process_tree${t_line%% *} " t_grown=1 ;; esac
    done
  done
  kill -s KILL "$1"
  # shellcheck disable=SC2086
  kill -s TERM $t_process_tree
} 2>/dev/null

# session. Ends its shells, which may still hold a request, and waits for a write that they had begun.
tssh_end_shells() {
  for t_old in "$1"~shell~*; do
    tssh_pid_file_is_live "$t_old" || continue
    tssh_end_shell "$t_pid"
    t_sleeps=0
    for t_pid in $t_process_tree; do
      while [ "$t_sleeps" -lt 200 ] && tssh_start_time "$t_pid"; do
        tssh_short_sleep
        t_sleeps=$((t_sleeps + 1))
      done
    done
  done
}

# holder. Each contender first shows that it wants the lock, and takes it only if no living other does. Of two
# that meet, the later name gives way. A dead session's marks count for nothing, so no lock is ever stale.
tssh_lock() {
  true >>"$t_session.want" || return
  [ -s "$t_session.want" ] || printf '%s\n' "$1" 2>/dev/null >"$t_session.want"
  t_sleeps=0
  while :; do
    t_rival='' t_ahead=1
    [ ! -e "$t_session.held" ] || t_ahead=
    for t_other in "$t_state"/sessions/*.want; do
      t_other=${t_other%.want}
      [ "$t_other" != "$t_session" ] || t_ahead=
      # One machine may be in a run under several names.
      if [ "${t_other%.*}" = "${t_session%.*}" ] || ! tssh_is_alive "$t_other"; then continue; fi
      t_rival=1
      if [ -e "$t_other.held" ] || [ -n "$t_ahead" ] || [ "$t_sleeps" -ge 50 ]; then
        tssh_print_record owner "$t_other" "$t_other.want"
        [ -e "$t_session.held" ] || rm -f -- "$t_session.want"
        return 75
      fi
    done
    [ -n "$t_rival" ] || break
    tssh_short_sleep
    t_sleeps=$((t_sleeps + 1))
  done
  true >"$t_session.held"
}

# The lock and the journal stay for as long as a command of this session runs.
tssh_deregister() {
  kill "$t_watcher" && wait "$t_watcher"
  tssh_is_alive "$t_session~job" || rm -rf -- "$t_session".* "$t_session"~*
} 2>/dev/null

tssh_lock_is_lost() { [ -e "$t_state/ousted/${t_session##*/}" ]; }

# For a session that resumes, before it arrives again.
tssh_take_over() {
  t_resume_state=journal-lost
  [ ! -e "$t_session.beat" ] || t_resume_state=
  tssh_end_shells "$t_session"
}

# Two fields: what has befallen the session, and the last operation begun. An upgrade may have taken tail away.
tssh_print_progress() {
  if tssh_lock_is_lost; then t_resume_state=lock-lost; fi
  printf '%s' "$t_resume_state"
  tssh_field
  t_begun=
  [ ! -s "$t_journal_dir/begun" ] || while read -r t_line; do t_begun=$t_line; done <"$t_journal_dir/begun"
  printf '%s' "$t_begun"
}
