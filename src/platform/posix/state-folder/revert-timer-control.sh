# shellcheck shell=sh disable=SC2034,SC2154
# Arms and ends revert timers (revert_unless_reachable) from the session's shell. The timer itself is
# revert-timer.sh, whose text the controller puts in t_revert_timer. A timer's files in $t_journal_dir:
#   NAME/sentinel.PID  the timer's script
#   NAME/claim         exists once the timer is armed
#   NAME/undo.ORDER    scripts that restore files and undo commands
#   NAME/redo.ORDER    scripts that replay commands
#   NAME/subject.HASH  exists once a command on that subject has an undo
#   NAME.status        "confirmed" or "reverted"
#   NAME.err           what failed while reverting

# Arguments: name seconds journal-header. Starts the timer detached, and returns once it is armed. Does nothing
# if it is armed already.
tssh_arm_timer() {
  [ ! -e "$t_journal_dir/$1/claim" ] || return 0
  mkdir -p -- "$t_journal_dir/$1" && printf '%s\n' "$3" >"$t_journal_dir/$1.about" &&
    { tssh_print_variables && printf "undo='%s' timeout_seconds=%s\n%s\n" "../../undo/${t_undo##*/}" "$2" "$t_revert_timer"; } \
      >"$t_journal_dir/$1/sentinel.$$" &&
    [ "$({ tssh_detach "./$1/sentinel.$$" "$1" & } | { read -r t_word && echo "$t_word"; })" ] &&
    [ -e "$t_journal_dir/$1/claim" ] && return
  tssh_fail 'Nothing was changed, because the host could not set up the revert. Is the disk full?'
}

# Arguments: name. Fails if the timer has ended, because nothing would revert a further change.
tssh_require_timer() {
  [ ! -e "$t_journal_dir/$1.status" ] || tssh_fail 'Nothing was changed, because the revert timer had expired.'
}

# Arguments: name order put_back-arguments. Call it after tssh_back_up. Records how the timer restores that
# file, and fails if there is no backup.
tssh_record_restore() {
  tssh_require_timer "$1" || return
  case $t_old_state in *lost)
    tssh_fail 'Nothing was changed, because the host could not keep a copy to revert to.'
    return
    ;;
  esac
  [ -s "$t_journal_dir/$1/undo.$2" ] || printf 'put_back %s %s\n' "$t_old_state" "$3" >"$t_journal_dir/$1/undo.$2"
}

# Arguments: name order move_back-arguments. Records how the timer undoes a rename, in case it is of a directory.
tssh_record_move_back() { printf 'move_back %s\n' "$3" >"$t_journal_dir/$1/undo.$2"; }

# Arguments: name order script subject id. Records the undo of the command with that id, unless a lost shell has
# started the command. The undo waits for the command, which could otherwise make its change afterwards.
tssh_record_undo() {
  [ ! -e "$t_journal_dir/$5.claim" ] || return 0
  tssh_require_timer "$1" && { [ -z "$4" ] || true >"$t_journal_dir/$1/subject.$4"; } &&
    printf 'await_command %s\n%s\n' "$5" "$3" >"$t_journal_dir/$1/undo.$2"
}

# Arguments: name order script subject. Records a command that the timer runs after it has restored the files.
tssh_record_replay() {
  [ -e "$t_journal_dir/$1/subject.$4" ] || printf '%s\n' "$3" >"$t_journal_dir/$1/redo.$2"
}

# Arguments: name confirmed|reverted. Ends the timer, and prints its status and any errors from reverting. The
# first status written wins, so a timer that has already expired stays "reverted".
tssh_end_timer() (
  cd -- "$t_journal_dir" || exit
  if [ "$2" = confirmed ]; then (set -C && echo confirmed >"$1.status") 2>/dev/null; fi
  while tssh_is_alive "$t_session~job~$1"; do
    kill -s TERM "$t_pid"
    tssh_short_sleep
  done
  # No status means that the timer was killed before it could revert. Run its script here instead.
  if [ ! -s "$1.status" ]; then for t_script in "./$1"/sentinel.*; do sh "$t_script" "$1" now >/dev/null; done; fi
  cat "$1.status" && { [ ! -s "$1.err" ] || tail -n 20 "$1.err"; }
) 2>&1
