# shellcheck shell=sh disable=SC2034,SC2154,SC2030,SC2031
# Backs up what a file operation replaces, for "tssh rollback" and for revert timers. Backups go into $t_undo,
# and each path gets a line in the undo log $t_undo/log, which undo-log.ts reads.

# Arguments: undo-folder backup-name. Prints one hash of a backup that is not a regular file. It covers the
# names, modes, owners, link targets and contents of all that is in it.
tssh_hash_tree() (
  cd -- "$1" || exit
  t_tree=./$2
  if command -v sha256sum >/dev/null; then set -- sha256sum; else set -- shasum -a 256; fi
  if [ "$t_kernel" = Linux ]; then t_flag=-c t_fields='%f %u %g %n'; else t_flag=-f t_fields='%Xp %u %g %N'; fi
  {
    find "$t_tree" -exec stat "$t_flag" "$t_fields" {} +
    find "$t_tree" -type f -exec "$@" {} +
    find "$t_tree" -type l -exec readlink {} \;
  } | sort | "$@"
) 2>/dev/null

# Arguments: undo-folder. Prints its log as one field, and then a field "NAME HASH" for each backup that is not a
# regular file. Prints nothing if there is no log.
tssh_print_undo_log() {
  [ -e "$1/log" ] || return 0
  cat "$1/log" || return
  tssh_field
  for t_copy in "$1"/*; do
    case $t_copy in *.group) continue ;; esac
    if [ -f "$t_copy" ] && [ ! -L "$t_copy" ]; then continue; fi
    printf '%s ' "${t_copy##*/}"
    tssh_hash_tree "$1" "${t_copy##*/}"
    tssh_field
  done
}

# Arguments: those of tssh_back_up. Copies the path into $t_undo. Prints the kilobytes used, "SIZE:HASH", the raw
# mode, uid and gid, and then "kept", "attributes" (no copy was wanted) or "lost" (it was too large, or copying
# failed).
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
    echo "0 : $t_stat attributes"
    exit
  fi
  [ -n "$t_follow" ] || { t_size=$(du -sk -- "$t_old") && t_size=$((${t_size%%[!0-9]*} * 1024)); } || t_size=$(($5 + 1))
  t_used=$((t_size / 1024 + 4))
  # The hash that the controller has read saves a process. It holds if the file is older than the session's lock.
  t_hash=
  # shellcheck disable=SC3013
  if [ -n "$t_follow" ] && [ "$t_session.want" -nt "$t_old" ]; then t_hash=${7-}; fi
  if [ "$t_size" -le "$5" ] && [ "$t_used" -le "$t_backup_room" ]; then
    [ ! -d "$t_copy" ] || rm -rf -- "$t_copy"
    if [ -n "$t_follow" ]; then
      cat <&4 >"$t_copy" && { [ -n "$t_hash" ] || t_hash=$(tssh_exec_sha256 <"$t_copy"); }
    else
      cp -a -- "$t_old" "$t_copy" && t_hash=$(tssh_hash_tree "$t_undo" "$1")
    fi && echo "$t_used $t_size:${t_hash%% *} $t_stat kept" && exit
    rm -rf -- "$t_copy"
  fi
  echo "0 $t_size:${t_hash%% *} $t_stat lost"
) 2>/dev/null

# Arguments: backup-name "RAW-MODE UID GID HOW" SIZE:HASH record. Appends an undo entry. t_log_is_cut is set while
# the log's last line may be incomplete.
tssh_log_undo() {
  [ -d "$t_undo" ] || mkdir -p -- "$t_undo"
  t_cut=${t_log_is_cut:+ cut\\n} t_log_is_cut=1
  printf '%b%s %s {"found":"%s %s",%s\n' "$t_cut" "$1" "$2" "$2" "$3" "${4#?}" >>"$t_undo/log" && t_log_is_cut=
}

# Arguments: backup-name directory name attributes|all max-bytes record known-hash. Backs up the path, appends
# the undo entry, and sets t_old_state to "RAW-MODE UID GID HOW". It succeeds even if no backup could be made, and
# then prints a "no-backup" field.
tssh_back_up() {
  t_old_state='0 : 0 0 0 absent'
  [ -d "$t_undo" ] || mkdir -p -- "$t_undo"
  if [ -e "$2/$3" ] || [ -L "$2/$3" ]; then
    t_old_state=$(tssh_copy_backup "$@") || t_old_state='0 : 0 0 0 lost'
  fi
  t_backup_room=$((t_backup_room - ${t_old_state%% *})) t_old_state=${t_old_state#* }
  t_measure=${t_old_state%% *} t_old_state=${t_old_state#* }
  if tssh_log_undo "$1" "$t_old_state" "$t_measure" "$6" && [ "${t_old_state##* }" != lost ]; then return 0; fi
  printf 'no-backup %s %s %s %s' "$1" "${t_old_state%% *}" "${t_measure%:*}" "$t_log_is_cut"
  tssh_field
} 2>/dev/null

# Like tssh_back_up, for an operation that a lost shell may have done. If the log has its entry, that backup is
# kept: a second one would copy the new content.
tssh_back_up_once() {
  if t_line=$(grep "^$1 .*}\$" "$t_undo/log" 2>/dev/null); then
    t_old_state=${t_line#* }
    t_old_state=${t_old_state%% \{*}
  else
    tssh_back_up "$@"
  fi
}

# Arguments: max-jobs max-days this-job. Removes the undo folders of the oldest jobs, but never those of this one.
# A job has a folder JOB.HASH for each inventory name of the machine. Job ids sort by time.
tssh_prune_undo_logs() (
  cd -- "$t_state/undo" || exit 0
  t_most=$1 t_days=$2 t_own=./$3 t_last=
  set --
  for t_folder in ./*; do
    [ "${t_folder%.*}" = "$t_last" ] || set -- "$@" "${t_folder%.*}"
    t_last=${t_folder%.*}
  done
  t_extra=$(($# - t_most))
  for t_job; do
    [ "$t_extra" -gt 0 ] || break
    [ "$t_job" != "$t_own" ] || continue
    for t_folder in "$t_job".*; do tssh_remove_tree "$t_folder"; done
    t_extra=$((t_extra - 1))
  done
  find ./* -prune -mtime "+$t_days" | while IFS= read -r t_folder; do
    case $t_folder in ./*) tssh_remove_tree "$t_folder" ;; esac
  done
) >/dev/null 2>&1
