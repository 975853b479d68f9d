# shellcheck shell=sh disable=SC2034,SC2154
# revert_unless_reachable, as the session's shell sees it. The controller sets t_revert_timer to the text of
# sentinel.sh and what it needs.

# name seconds about. Returns once a sentinel stands.
tssh_arm_timer() {
  [ ! -e "$t_journal_dir/$1/claim" ] || return 0
  mkdir -p -- "$t_journal_dir/$1" && printf '%s\n' "$3" >"$t_journal_dir/$1.about" &&
    { tssh_print_variables && printf "undo='%s' timeout_seconds=%s\n%s\n" "../../undo/${t_undo##*/}" "$2" "$t_revert_timer"; } \
      >"$t_journal_dir/$1/sentinel.$$" &&
    [ "$({ tssh_detach "./$1/sentinel.$$" "$1" & } | { read -r t_word && echo "$t_word"; })" ] &&
    [ -e "$t_journal_dir/$1/claim" ] && return
  tssh_fail 'Nothing was changed, because the host could not set up the revert. Is the disk full?'
}

# name order words. Called after tssh_back_up: teaches the sentinel to put that back.
tssh_record_restore() {
  case $t_old_state in *lost)
    tssh_fail 'Nothing was changed, because the host could not keep a copy to revert to.'
    return
    ;;
  esac
  [ -s "$t_journal_dir/$1/undo.$2" ] || printf 'put_back %s %s\n' "$t_old_state" "$3" >"$t_journal_dir/$1/undo.$2"
}

# name order script. Teaches the sentinel to repeat a command.
tssh_record_replay() { printf '%s\n' "$3" >"$t_journal_dir/$1/redo.$2"; }

# name verdict. The first verdict stands, whether ours or the sentinel's. Prints it, and how a revert went.
tssh_end_timer() (
  cd -- "$t_journal_dir" || exit
  if [ "$2" = confirmed ]; then (set -C && echo confirmed >"$1.status") 2>/dev/null; fi
  while tssh_is_alive "$t_session~job~$1"; do
    kill -s TERM "$t_pid"
    tssh_short_sleep
  done
  # Somebody has killed it.
  if [ ! -s "$1.status" ]; then for t_script in "./$1"/sentinel.*; do sh "$t_script" "$1" now >/dev/null; done; fi
  cat "$1.status" && { [ ! -s "$1.err" ] || tail -n 20 "$1.err"; }
) 2>&1
