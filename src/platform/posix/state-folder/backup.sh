# shellcheck shell=sh disable=SC2034,SC2154,SC2030,SC2031
# Backs up what a file operation replaces, for "tssh rollback" and for revert timers. Backups go into $t_undo,
# and each path gets a line in the undo log $t_undo/log, which undo-log.ts reads.

# Arguments: backup-name directory name attributes|all max-bytes. Copies the path into $t_undo. Prints the
# kilobytes used, the raw mode, uid and gid, and then "kept", "attributes" (no copy was wanted) or "lost" (it
# was too large, or copying failed).
tssh_copy_backup() (
  tssh_enter "$2"
  t_copy=$t_undo/$1 t_old=./$3
  if [ -f "$t_old" ] && [ ! -L "$t_old" ] && [ -r "$t_old" ]; then
    exec 4<"$t_old"
    tssh_pin "$t_old"
    t_old=$t_pinned t_follow=-L
  else
    t_follow=
  fi
  if [ "$t_kernel" = Linux ]; then
    t_stat=$(stat $t_follow -c '%s %f %u %g' -- "$t_old") || exit
  else
    t_stat=$(stat $t_follow -f '%z %Xp %u %g' -- "$t_old") || exit
  fi
  t_size=${t_stat%% *} t_stat=${t_stat#* }
  if [ "$4" = attributes ]; then
    echo "0 $t_stat attributes"
    exit
  fi
  [ -n "$t_follow" ] || { t_size=$(du -sk -- "$t_old") && t_size=$((${t_size%%[!0-9]*} * 1024)); } || t_size=$(($5 + 1))
  t_used=$((t_size / 1024 + 4))
  if [ "$t_size" -le "$5" ] && [ "$t_used" -le "$t_backup_room" ]; then
    [ ! -d "$t_copy" ] || rm -rf -- "$t_copy"
    if [ -n "$t_follow" ]; then cat <&4 >"$t_copy"; else cp -a -- "$t_old" "$t_copy"; fi &&
      echo "$t_used $t_stat kept" && exit
    rm -rf -- "$t_copy"
  fi
  echo "0 $t_stat lost"
) 2>/dev/null

# Arguments: those of tssh_copy_backup, then the expected state in JSON. Backs up the path, appends the undo
# entry, and sets t_old_state to "RAW-MODE UID GID HOW". It succeeds even if no backup could be made.
tssh_back_up() {
  t_old_state='0 0 0 absent'
  [ -d "$t_undo" ] || mkdir -p -- "$t_undo"
  if [ -e "$2/$3" ] || [ -L "$2/$3" ]; then
    t_old_state=$(tssh_copy_backup "$@") || t_old_state='0 0 0 0 lost'
    t_backup_room=$((t_backup_room - ${t_old_state%% *})) t_old_state=${t_old_state#* }
  fi
  printf '%s %s %s\n' "$1" "$t_old_state" "$6" >>"$t_undo/log" || :
} 2>/dev/null

# Like tssh_back_up, for an operation that a lost shell may have done. If the log has its entry, that backup is
# kept: a second one would copy the new content.
tssh_back_up_once() {
  if t_line=$(grep "^$1 " "$t_undo/log" 2>/dev/null); then
    t_old_state=${t_line#* }
    t_old_state=${t_old_state%% \{*}
  else
    tssh_back_up "$@"
  fi
}

# Arguments: max-jobs max-days. Removes the oldest undo folders. Their names begin with the job id, so they sort
# by time.
tssh_prune_undo_logs() (
  cd -- "$t_state/undo" || exit 0
  t_most=$1 t_days=$2
  set -- ./*
  while [ $# -gt "$t_most" ]; do
    rm -rf -- "$1"
    shift
  done
  find "$@" -prune -mtime "+$t_days" -exec rm -rf -- {} +
) 2>/dev/null
