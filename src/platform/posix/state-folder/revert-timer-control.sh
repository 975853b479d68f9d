# shellcheck shell=sh disable=SC2034,SC2154
# Arms and ends revert timers (revert_unless_reachable) from the session's shell. The timer itself is
# revert-timer.sh, whose text the controller puts in t_revert_timer. A timer's files in $t_journal_dir:
#   NAME/sentinel.PID  the timer's script
#   NAME/claim         exists once the timer is armed
#   NAME/undo.ORDER    scripts that restore files
#   NAME/redo.ORDER    scripts that replay commands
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

# Arguments: name order put_back-arguments. Call it after tssh_back_up. Records how the timer restores that
# file, and fails if there is no backup.
tssh_record_restore() {
  case $t_old_state in *lost)
    tssh_fail 'Nothing was changed, because the host could not keep a copy to revert to.'
    return
    ;;
  esac
  [ -s "$t_journal_dir/$1/undo.$2" ] || printf 'put_back %s %s\n' "$t_old_state" "$3" >"$t_journal_dir/$1/undo.$2"
}

# Arguments: name order script. Records a command that the timer runs again after it has restored the files.
tssh_record_replay() { printf '%s\n' "$3" >"$t_journal_dir/$1/redo.$2"; }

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
