# shellcheck shell=sh disable=SC2034,SC2154,SC3067
# A session's life in the state folder: entering, the lock, and leaving.

# Makes the folder $1 if need be, and succeeds only if it is ours and nobody else can have put things in it.
tssh_claim() {
  [ -d "$1" ] || mkdir -p -- "$1" || return
  if [ -L "$1" ] || [ ! -O "$1" ] || [ ! -w "$1" ]; then
    printf '%s is a symlink, is read-only, or belongs to another user.\n' "$1"
    return 1
  fi
  [ -d "$1/sessions" ] || chmod 700 "$1" || return
  t_state=$1
}

# seconds. Shows that this shell is here, and ends it if its controller stays silent for that long.
tssh_arrive() {
  [ -d "$t_state/sessions" ] || mkdir -p -- "$t_state/sessions" "$t_state/owed" || return
  [ -n "$t_format" ] || echo 1 2>/dev/null >"$t_state/format"
  tssh_sign shell && true >>"$t_me.beat" || return
  tssh_beat working
  (exec </dev/null >/dev/null 2>&1 && tssh_watch "$1") &
  t_watcher=$!
}

# Without truncating, which some file systems answer with a flush.
tssh_beat() { echo "$*" 1<>"$t_me.beat" || true; } 2>/dev/null

tssh_watch() {
  trap 'kill $!; exit' TERM
  t_quiet=0 t_heard=''
  while tssh_born $$; do
    if [ "$t_quiet" -ge "$1" ]; then
      trap '' TERM
      tssh_end_shell $$
      return
    fi
    sleep 1 &
    if wait $!; then tssh_listen; fi
  done
}

# pid. Ends a shell, and sets t_family to what it had started. Detached commands are not among those.
tssh_end_shell() {
  kill -s STOP "$1"
  t_family=" $1 " t_grown=1
  while [ -n "$t_grown" ]; do
    t_grown=
    for t_stat in /proc/[0-9]*/stat; do
      read -r t_line <"$t_stat" || continue
      t_parent=${t_line##*) ? }
      case $t_family in *" ${t_line%% *} "*) ;; *" ${t_parent%% *} "*) t_family="$t_family${t_line%% *} " t_grown=1 ;; esac
    done
  done
  kill -s KILL "$1"
  # shellcheck disable=SC2086
  kill -s TERM $t_family
} 2>/dev/null

# session. Ends its shells, which may still hold a request, and waits for a write that they had begun.
tssh_end_shells() {
  for t_old in "$1"~shell~*; do
    tssh_stands "$t_old" || continue
    tssh_end_shell "$t_pid"
    t_naps=0
    for t_pid in $t_family; do
      while [ "$t_naps" -lt 200 ] && tssh_born "$t_pid"; do
        tssh_nap
        t_naps=$((t_naps + 1))
      done
    done
  done
}

# holder. Each contender first shows that it wants the lock, and takes it only if no living other does. Of two
# that meet, the later name gives way. A dead session's marks count for nothing, so no lock is ever stale.
tssh_lock() {
  true >>"$t_me.want" || return
  [ -s "$t_me.want" ] || printf '%s\n' "$1" 2>/dev/null >"$t_me.want"
  t_naps=0
  while :; do
    t_rival='' t_ahead=1
    [ ! -e "$t_me.held" ] || t_ahead=
    for t_other in "$t_state"/sessions/*.want; do
      t_other=${t_other%.want}
      [ "$t_other" != "$t_me" ] || t_ahead=
      # One machine may be in a run under several names.
      if [ "${t_other%.*}" = "${t_me%.*}" ] || ! tssh_lives "$t_other"; then continue; fi
      t_rival=1
      if [ -e "$t_other.held" ] || [ -n "$t_ahead" ] || [ "$t_naps" -ge 50 ]; then
        tssh_tell holder "$t_other" "$t_other.want"
        [ -e "$t_me.held" ] || rm -f -- "$t_me.want"
        return 75
      fi
    done
    [ -n "$t_rival" ] || break
    tssh_nap
    t_naps=$((t_naps + 1))
  done
  true >"$t_me.held"
}

# The lock and the journal stay for as long as a command of this session runs.
tssh_leave() {
  kill "$t_watcher" && wait "$t_watcher"
  tssh_lives "$t_me~job" || rm -rf -- "$t_me".* "$t_me"~*
} 2>/dev/null

tssh_is_ousted() { [ -e "$t_state/ousted/${t_me##*/}" ]; }

# For a session that resumes, before it arrives again.
tssh_take_over() {
  t_fate=wiped
  [ ! -e "$t_me.beat" ] || t_fate=
  tssh_end_shells "$t_me"
}

# Two fields: what has befallen the session, and the last operation begun. An upgrade may have taken tail away.
tssh_tell_progress() {
  if tssh_is_ousted; then t_fate=ousted; fi
  printf '%s' "$t_fate"
  tssh_field
  t_begun=
  [ ! -s "$t_job/begun" ] || while read -r t_line; do t_begun=$t_line; done <"$t_job/begun"
  printf '%s' "$t_begun"
}
