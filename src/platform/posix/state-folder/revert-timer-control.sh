# shellcheck shell=sh disable=SC2034,SC2154
# revert_unless_reachable, as the session's shell sees it. The controller sets t_sentinel to the text of
# sentinel.sh and what it needs.

# name seconds about. Returns once a sentinel stands.
tssh_arm() {
  [ ! -e "$t_job/$1/claim" ] || return 0
  mkdir -p -- "$t_job/$1" && printf '%s\n' "$3" >"$t_job/$1.about" &&
    { tssh_introduce && printf "undo='%s' patience=%s\n%s\n" "../../undo/${t_undo##*/}" "$2" "$t_sentinel"; } \
      >"$t_job/$1/sentinel.$$" &&
    [ "$({ tssh_detach "./$1/sentinel.$$" "$1" & } | { read -r t_word && echo "$t_word"; })" ] &&
    [ -e "$t_job/$1/claim" ] && return
  tssh_refuse 'Nothing was changed, because the host could not set up the revert. Is the disk full?'
}

# name order words. Called after tssh_keep: teaches the sentinel to put that back.
tssh_guard() {
  case $t_was in *lost)
    tssh_refuse 'Nothing was changed, because the host could not keep a copy to revert to.'
    return
    ;;
  esac
  [ -s "$t_job/$1/undo.$2" ] || printf 'put_back %s %s\n' "$t_was" "$3" >"$t_job/$1/undo.$2"
}

# name order script. Teaches the sentinel to repeat a command.
tssh_rehearse() { printf '%s\n' "$3" >"$t_job/$1/redo.$2"; }

# name verdict. The first verdict stands, whether ours or the sentinel's. Prints it, and how a revert went.
tssh_decide() (
  cd -- "$t_job" || exit
  if [ "$2" = confirmed ]; then (set -C && echo confirmed >"$1.status") 2>/dev/null; fi
  while tssh_lives "$t_me~job~$1"; do
    kill -s TERM "$t_pid"
    tssh_nap
  done
  # Somebody has killed it.
  if [ ! -s "$1.status" ]; then for t_script in "./$1"/sentinel.*; do sh "$t_script" "$1" now >/dev/null; done; fi
  cat "$1.status" && { [ ! -s "$1.err" ] || tail -n 20 "$1.err"; }
) 2>&1
