# shellcheck shell=sh disable=SC2154,SC2034,SC2030,SC2031,SC2317
# A revert timer. It runs detached, in the journal's directory. Unless the change is confirmed, it restores files,
# undoes commands and replays reactions. It does so on SIGTERM (from tssh_end_timer or a shutdown), or when the
# controller has been gone for $timeout_seconds.
# Arguments: name [now]. With "now" it reverts at once. tssh_arm_timer sets $undo and $timeout_seconds.

name=$1 journal=$PWD

# Arguments: raw-mode uid gid absent|attributes|kept backup-name directory name in-place. Restores one path.
put_back() (
  copy=$journal/$undo/$5 mode=$(printf %05o $((0x$1 & 4095))) new=./.tssh-revert.$$
  tssh_enter "$6"
  if [ "$4" = absent ]; then
    if [ -d "./$7" ] && [ ! -L "./$7" ]; then rmdir -- "./$7"; else rm -f -- "./$7"; fi
  elif [ "$4" = attributes ]; then
    [ ! -L "./$7" ] || mode=
    tssh_set_attributes "$6" "$7" "$mode" "$2:$3"
  elif [ -L "$copy" ] || [ ! -f "$copy" ]; then
    cp -a -- "$copy" "$new" && tssh_remove_tree "./$7" && tssh_move "$new" "./$7"
  else
    if [ -z "$8" ] && (
      set -C
      exec 4>"$new"
      tssh_pin "$new"
      [ -L "./$7" ] || tssh_prepare_acl "./$7" "$new" || exit
      [ -L "./$7" ] || tssh_keep_attributes "./$7" "$new"
      cat "$copy" >&4 && tssh_own "$t_pinned" "$mode" "$2:$3" && tssh_move "$new" "./$7"
    ) >/dev/null 2>&1; then exit; fi
    # Overwrite in place, for a file with hard links or a bind mount.
    rm -f -- "$new"
    exec 4<>"./$7"
    tssh_pin "./$7"
    cat "$copy" >"$t_pinned" && tssh_own "$t_pinned" "$mode" "$2:$3"
  fi
)

# Arguments: script old-directory old-name directory name. Moves a directory back, and drops the script that would
# restore it from its backup. If it cannot be moved, that script stays.
move_back() (
  tssh_enter "$4"
  tssh_is "./$5" directory && tssh_is "${2%/}/$3" none || exit 0
  ! tssh_move_would_copy "./$5" "$2" || tssh_refuse_mounts "./$5" || exit
  tssh_move "./$5" "${2%/}/$3" && rm -f -- "$journal/$name/$1"
)

# Arguments: id. Waits until that command has ended.
await_command() { while tssh_is_alive "$t_session~job~$1"; do tssh_short_sleep; done; }

# Runs the undo scripts, newest first, then the replays, and exits. It skips both if the change has been
# confirmed. The scripts are removed either way, because they may hold secrets.
revert() {
  trap : TERM
  if (set -C && echo reverted >"$name.status") 2>/dev/null; then
    set --
    for script in "./$name"/undo.*; do set -- "$script" "$@"; done
    for script in "$@" "./$name"/redo.*; do
      [ -e "$script" ] || continue
      # shellcheck disable=SC1090
      output=$( (. "$script") >"$name.out" 2>&1 || { echo "exit $?" && tail -n 5 "$name.out"; })
      [ -z "$output" ] || printf '%s\n' "$output" >>"$name.err"
    done
    [ ! -S /dev/log ] || echo 'reverted a change that no fresh login confirmed' | logger -t tssh
  fi
  rm -f -- "./$name"/undo.* "./$name"/redo.* "$name.out"
  exit 0
}

trap : HUP PIPE
# The trap only sets a flag. Inside a trap, a bare "exit" in the revert scripts would return the signal's
# status.
terminated=
trap 'terminated=1; kill $! 2>/dev/null' TERM
tssh_create_pid_file "job~$name" || exit
[ -z "${2-}" ] || revert
(set -C && true >"$name/claim") 2>/dev/null || exit 0
echo armed
exec >/dev/null

t_silent_seconds=0 t_heartbeat=''
while [ -z "$terminated" ] && [ "$t_silent_seconds" -lt "$timeout_seconds" ]; do
  sleep 1 &
  wait $! || continue
  if tssh_is_alive "$t_session~shell"; then
    t_shell=$t_pid
    tssh_count_silence 2>/dev/null
  else
    t_silent_seconds=$((t_silent_seconds + 1))
  fi
done
revert
