# shellcheck shell=sh disable=SC2034,SC2154,SC3067
# Registers a session in the state folder, takes the host's lock, and deregisters. Beside its pid files (see
# liveness.sh), a session has:
#   $t_session.beat  the last heartbeat
#   $t_session.begun.ID  the last operation begun, if the disk was too full for the journal
#   $t_session.want  exists while it wants or has the lock, and names the operator
#   $t_session.held  exists while it has the lock

# Arguments: path. Creates the folder if it is missing, and sets t_state. Fails if it is a symlink, read-only or
# another user's, because someone else could then have put files in it.
tssh_create_state_folder() {
  [ -d "$1" ] || mkdir -p -- "$1" || return
  if [ -L "$1" ] || [ ! -O "$1" ] || [ ! -w "$1" ]; then
    printf '%s is a symlink, is read-only, or belongs to another user.\n' "$1"
    return 1
  fi
  [ -d "$1/sessions" ] || chmod 700 "$1" || return
  t_state=$1
}

# Arguments: seconds. Creates this shell's pid file, and starts tssh_watch_controller in the background.
tssh_register() {
  [ -d "$t_state/sessions" ] || mkdir -p -- "$t_state/sessions" "$t_state/owed" || return
  [ -n "$t_format" ] || echo 1 2>/dev/null >"$t_state/format"
  tssh_create_pid_file shell && true >>"$t_session.beat" || return
  tssh_heartbeat working
  (exec </dev/null >/dev/null 2>&1 && tssh_watch_controller "$1") &
  t_watcher=$!
}

# Arguments: a counter, "working", or "receiving SIZE". Writes it to the heartbeat file. The file is not
# truncated, because some file systems then flush to disk.
tssh_heartbeat() { echo "$*" 1<>"$t_session.beat" || true; } 2>/dev/null

# Arguments: seconds. Ends the shell once its controller has been silent for that long, which frees the lock.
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

# Prints "PID:PARENT" for every process.
tssh_print_parents() {
  if [ -r /proc/self/stat ]; then
    for t_stat in /proc/[0-9]*/stat; do
      read -r t_line <"$t_stat" || continue
      t_parent=${t_line##*) ? }
      echo "${t_line%% *}:${t_parent%% *}"
    done
  else
    ps -A -o pid= -o ppid= | awk '{ print $1 ":" $2 }'
  fi
}

# Arguments: pid. Kills a shell and sends SIGTERM to its descendants. Sets t_process_tree to all their pids.
# Detached commands go on. Without setsid they are descendants too, so their runners are left out.
tssh_end_shell() {
  kill -s STOP "$1"
  t_process_tree=" $1 " t_grown=1 t_pairs=$(tssh_print_parents)
  while [ -n "$t_grown" ]; do
    t_grown=
    for t_pair in $t_pairs; do
      t_child=${t_pair%:*}
      case $t_process_tree in *" $t_child "*) continue ;; *" ${t_pair#*:} "*) ;; *) continue ;; esac
      for t_file in "$t_state"/sessions/*~job~*~"$t_child"~*~"$t_boot"; do
        [ -e "$t_file" ] || t_process_tree="$t_process_tree$t_child " t_grown=1
      done
    done
  done
  kill -s KILL "$1"
  # shellcheck disable=SC2086
  kill -s TERM $t_process_tree
} 2>/dev/null

# Arguments: session. Kills its shells, which may still be running a request. Then waits for their children, so
# that a write that has begun can finish.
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

# Arguments: operator. Takes the lock, or prints an "owner" record and returns 75. Each session first creates
# its .want file, and takes the lock only if no other live session has one. If two try at once, the one whose
# name sorts later gives way. The files of dead sessions are ignored, so a lock is never stale.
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
      # Sessions of the same job share the lock, because one machine may have several inventory names.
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

# Removes the session's files, which frees the lock. If one of its commands is still running, they all stay.
tssh_deregister() {
  kill "$t_watcher" && wait "$t_watcher"
  tssh_is_alive "$t_session~job" || tssh_remove_session "$t_session"
} 2>/dev/null

# Arguments: session. Removes its files, and its journal if tssh_move_journal has put that elsewhere.
tssh_remove_session() {
  if [ -L "$1.d" ] && [ -O "$1.d" ]; then
    t_moved=$(readlink -- "$1.d")
    case $t_moved in */.tssh-journal-????????) rm -rf -- "$t_moved" ;; esac
  fi
  rm -rf -- "$1".* "$1"~*
}

# Succeeds if this session's lock was broken, or another run has cleaned it up as stale.
tssh_lock_is_lost() { [ -e "$t_state/ousted/${t_session##*/}" ]; }

# Call it after a reconnect, before tssh_register. Kills the session's earlier shells, and records in
# t_resume_state whether the session's files are gone.
tssh_take_over() {
  t_resume_state=journal-lost
  [ ! -e "$t_session.beat" ] || t_resume_state=
  tssh_end_shells "$t_session"
}

# Prints two fields after a reconnect: "lock-lost", "journal-lost" or nothing, and the id of the last operation
# begun. It avoids tail, which an upgrade may have removed for the moment.
tssh_print_progress() {
  if tssh_lock_is_lost; then t_resume_state=lock-lost; fi
  printf '%s' "$t_resume_state"
  tssh_field
  t_begun=0
  [ ! -s "$t_journal_dir/begun" ] || while read -r t_line; do
    [ "${t_line:-0}" -le "$t_begun" ] || t_begun=$t_line
  done <"$t_journal_dir/begun"
  for t_file in "$t_session".begun.*; do
    [ ! -e "$t_file" ] || [ "${t_file##*.}" -le "$t_begun" ] || t_begun=${t_file##*.}
  done
  printf '%s' "$t_begun"
}
