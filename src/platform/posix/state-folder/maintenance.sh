# shellcheck shell=sh disable=SC2034,SC2154
# What a session does to the state folder now and then.

# session. Tells it, should it come back, that another has had the host.
tssh_record_lock_lost() {
  mkdir -p -- "$t_state/ousted" && true >"$t_state/ousted/${1##*/}"
}

# session. Removes the file, or the folder of new files, that each of its shells may have been writing.
tssh_discard_temporaries() {
  for t_file in "$1".d/temporary.*; do
    [ -s "$t_file" ] || continue
    t_file=$(cat "$t_file")
    # On a full disk only the start of the path may have been noted.
    case ${t_file##*/} in .tssh-????????????????) rm -rf -- "$t_file" ;; esac
  done
}

# session-name... The controller has reported what these left.
tssh_remove_stale_sessions() {
  for t_other; do
    t_other=$t_state/sessions/$t_other
    if ! tssh_record_lock_lost "$t_other" || tssh_is_alive "$t_other"; then continue; fi
    tssh_discard_temporaries "$t_other"
    rm -rf -- "$t_other".* "$t_other"~*
  done
  find "$t_state/ousted" -type f -mtime +30 -exec rm -f -- {} +
} 2>/dev/null

# Ends the holder's shell. A command that it has started is left to finish.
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

# seconds description. The host's own clock says when it is over.
tssh_hold() {
  t_until=0
  [ "$1" = 0 ] || t_until=$(($(date +%s) + $1))
  printf '%s %s\n' "$t_until" "$2" >"$t_state/hold.$$" && mv -f -- "$t_state/hold.$$" "$t_state/hold" && return
  rm -f -- "$t_state/hold.$$"
  return 1
}

tssh_release() {
  tssh_print_hold
  rm -f -- "$t_state/hold"
}

# line. A syslog daemon that hangs must not hold the run.
tssh_syslog() {
  [ -S /dev/log ] || [ -S /var/run/syslog ] || return 0
  if command -v timeout; then
    printf '%s\n' "$1" | timeout 2 logger -t tssh
  else
    printf '%s\n' "$1" | logger -t tssh
  fi
} >/dev/null 2>&1
