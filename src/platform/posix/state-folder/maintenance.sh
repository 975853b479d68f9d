# shellcheck shell=sh disable=SC2034,SC2154
# Rarely needed work on the state folder: cleaning up stale sessions, breaking the lock, the hold, a project's
# record, and syslog. A "session" argument is a path like $t_session.

# Arguments: session. Leaves a file in ousted/. If that session reconnects, the file tells it that it has lost
# the lock, so it stops.
tssh_record_lock_lost() {
  mkdir -p -- "$t_state/ousted" && true >"$t_state/ousted/${1##*/}"
}

# Arguments: session. Removes the temporary file or staging folder that each of its shells may have been
# writing.
tssh_discard_temporaries() {
  for t_file in "$1".d/temporary.*; do
    [ -s "$t_file" ] || continue
    t_file=$(cat "$t_file")
    # On a full disk the recorded path may be cut short, so remove only what has a temporary file's name.
    case ${t_file##*/} in .tssh-????????????????) tssh_remove_tree "$t_file" >/dev/null ;; esac
  done
}

# Arguments: directory... Removes the temporary files that this session's writes have left there. It touches no
# other directory, which may be on a mount that hangs.
tssh_discard_temporaries_in() {
  for t_file in "$t_journal_dir"/temporary.[0-9]*; do
    t_file=$(cat "$t_file")
    for t_directory; do
      case $t_file in "${t_directory%/}"/.tssh-????????????????) tssh_remove_tree "$t_file" ;; esac
    done
  done
} >/dev/null 2>&1

# Arguments: session-name... Removes the files of stale sessions, after the controller has reported them.
tssh_remove_stale_sessions() {
  for t_other; do
    t_other=$t_state/sessions/$t_other
    if ! tssh_record_lock_lost "$t_other" || tssh_is_alive "$t_other"; then continue; fi
    tssh_discard_temporaries "$t_other"
    tssh_remove_session "$t_other"
  done
  find "$t_state/ousted" -type f -mtime +30 -exec rm -f -- {} +
} 2>/dev/null

# Breaks the lock by ending its owner's shells, and prints an "owner" record for each owner. A command that the
# owner has started is left to finish.
tssh_unlock() {
  for t_held in "$t_state"/sessions/*.held; do
    t_held=${t_held%.held}
    tssh_is_alive "$t_held" || continue
    tssh_record_lock_lost "$t_held" || return
    tssh_print_record owner "$t_held" "$t_held.want"
    tssh_end_shells "$t_held"
    rm -f -- "$t_held.held" "$t_held.want" || return
  done
}

# Arguments: seconds json. Puts the host on hold for that long by its own clock, or with 0 until it is released.
tssh_hold() {
  t_until=0
  [ "$1" = 0 ] || t_until=$(($(date +%s) + $1))
  printf '%s %s\n' "$t_until" "$2" >"$t_state/hold.$$" && mv -f -- "$t_state/hold.$$" "$t_state/hold" && return
  rm -f -- "$t_state/hold.$$"
  return 1
}

# Prints the hold, if one is in force, and removes it.
tssh_release() {
  tssh_print_hold
  rm -f -- "$t_state/hold"
}

# Arguments: name text. Replaces a project's record, and then removes its log. After `tssh unlock` they may be a newer
# run's, so they stay.
tssh_save_project() {
  if tssh_lock_is_lost; then return; fi
  t_file=$t_state/projects/$1 t_draft=$t_state/projects/.$1
  [ -d "$t_state/projects" ] || mkdir -- "$t_state/projects" || return
  [ ! -d "$t_file" ] || rmdir -- "$t_file" || return
  printf '%s\n' "$2" >"$t_draft" && mv -f -- "$t_draft" "$t_file" && rm -f -- "$t_file.log" && return
  rm -f -- "$t_draft"
  return 1
}

# Arguments: line. Writes it to the system log, with a timeout so that a hanging syslog daemon cannot block the
# run.
tssh_syslog() {
  [ -S /dev/log ] || [ -S /var/run/syslog ] || return 0
  if command -v timeout; then
    printf '%s\n' "$1" | timeout 2 logger -t tssh
  else
    printf '%s\n' "$1" | logger -t tssh
  fi
} >/dev/null 2>&1
