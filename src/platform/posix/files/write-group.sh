# shellcheck shell=sh disable=SC2154,SC2034,SC3013,SC3067
# A fast path that writes many files with a few processes. Each directory gets a private staging folder, where its
# files are written, and from where one mv renames them. A failure is not reported: the files before it are written,
# the others are as they were, and the request falls back to tssh_write for each of those. The request defines:
#   tssh_body_N   prints the content of file N
#   tssh_before   records the pending reactions and the project's entries
#   tssh_files    calls "$1" for each file, and "$2" with the directory after each run of files in one directory
# A file's arguments are: N directory name mode owner old-hash new-hash backup-name undo-record. A new file has no
# hashes, and a file without an undo entry has no backup-name. Paths are relative to the group's base directory.

# Arguments: list command... Runs the command with each line of the list as a further argument, if there is one.
tssh_with() {
  [ -n "$1" ] || return 0
  t_list=$1 IFS=$t_newline
  shift
  set -f
  # shellcheck disable=SC2086
  set -- "$@" $t_list
  set +f
  unset IFS
  "$@"
}

# Arguments: first-id base temporary-name backup-folder max-backup-bytes directories path... "directories" lists
# those of the files, and the paths are all the directories from the base down to them. Sets t_done to the number of
# files written, and prints a part with status 0 for each.
tssh_write_group() {
  t_done=0
  [ -z "$t_failed" ] && tssh_log_begun "$1" && t_outcome=$(tssh_try_group "$@") || return 0
  [ -z "$t_outcome" ] || eval "$t_outcome"
  t_index=0 t_marks=
  while [ "$t_index" -lt "$t_done" ]; do
    t_index=$((t_index + 1)) t_marks="$t_marks$t_mark:0$t_newline"
  done
  printf '%s' "$t_marks"
}

# Takes the arguments of tssh_write_group, and does its work. Call it only in a subshell.
tssh_try_group() {
  exec 5>&1 >/dev/null 2>&1
  tssh_enter "$2"
  t_stage=$3 t_copies=$t_undo/$4 t_most=$5 t_directories=$6
  t_folders='' t_staged='' t_links='' t_old='' t_old_staged='' t_kept='' t_hashes='' t_attributes='' t_is_logged=''
  t_run='' t_run_old='' t_run_new='' t_run_links=''
  shift 6
  # Give up if another user can write on the way to a file, because they could swap a folder for a symlink.
  t_unsafe=$(find "$@" -prune \( ! -type d -o ! -user "$t_uid" ! -user 0 -o -perm -020 -o -perm -002 \) -print) &&
    [ -z "$t_unsafe" ] && tssh_files tssh_list_file : || exit 1
  case $t_old:$t_cp_version in :* | *'(GNU '*) ;; *) exit 1 ;; esac
  trap tssh_end_group EXIT
  trap 'exit 1' HUP INT PIPE TERM
  tssh_with "$t_directories" tssh_make_stages && tssh_files tssh_stage_file tssh_keep_run_attributes &&
    tssh_with "$t_attributes" tssh_own_staged || exit 0
  tssh_with "$t_old_staged" sync --
  tssh_back_up_group && tssh_verify_group && tssh_before && tssh_log_group && tssh_files tssh_check_file tssh_move_run
  exit 0
}

# Removes what the group has left behind, and prints the variables that the session's shell needs on descriptor 5.
tssh_end_group() {
  trap '' HUP INT PIPE TERM
  tssh_with "$t_links" rm -f --
  tssh_with "$t_folders" rmdir -- || { tssh_with "$t_staged" rm -f --; tssh_with "$t_folders" rmdir --; }
  [ -n "$t_is_logged" ] || [ ! -d "$t_copies" ] || rm -rf -- "$t_copies"
  echo "t_done=$t_done t_backup_room=$t_backup_room t_log_is_cut=${t_log_is_cut-}" >&5
}

# Takes a file's arguments, and adds it to the lists. Fails unless it is absent, or a regular file, as expected.
tssh_list_file() {
  t_path=$2/$3 t_new=$2/$t_stage/$3
  t_staged=$t_staged$t_new$t_newline
  case $t_newline$t_attributes in *"$t_newline$4/$5$t_newline"*) ;; *) t_attributes=$t_attributes$4/$5$t_newline ;; esac
  [ -n "$6" ] || { tssh_is "$t_path" none; return; }
  t_old=$t_old$t_path$t_newline t_old_staged=$t_old_staged$t_new$t_newline
  t_hashes="$t_hashes$7  $t_new$t_newline$6  $t_path$t_newline"
  [ -z "$8" ] || t_kept=$t_kept$t_path$t_newline
  tssh_is "$t_path" file
}

# Arguments: directory... Makes a staging folder in each. If files are replaced, each has a subfolder for links.
tssh_make_stages() {
  t_index=0 t_stages='' t_subfolders=''
  for t_directory; do
    t_index=$((t_index + 1)) t_path=$t_directory/$t_stage
    printf '%s\n' "${PWD%/}/${t_path#./}" >"$t_journal_dir/temporary.$$.$t_index"
    t_stages=$t_stages$t_path$t_newline
    [ -z "$t_old" ] || t_subfolders=$t_subfolders$t_path/$t_stage$t_newline
  done
  t_folders=$t_subfolders$t_stages
  tssh_with "$t_stages$t_subfolders" mkdir -m 700 -- || return
  for t_directory; do
    [ ! -g "$t_directory" ] || [ -g "$t_directory/$t_stage" ] || return
  done
  # A file that is replaced must not gain an ACL from its directory, which tssh_prepare_acl sees to.
  case $t_newline$(tssh_with "$t_subfolders" ls -ld --) in *"${t_newline}drwx--"[-S]---+*) return 1 ;; esac
}

# Takes a file's arguments, and writes its content into the staging folder.
tssh_stage_file() {
  # On a file system that ignores case, two names may be one file. noclobber makes the second write fail.
  set -C
  "tssh_body_$1" >"$2/$t_stage/$3" || return
  set +C
  [ -z "$6" ] || t_run_old=$t_run_old$2/$3$t_newline t_run_links=$t_run_links$2/$t_stage/$t_stage/$3$t_newline
  t_run=x$t_run
}

# Arguments: directory. Gives the staged files of a run the ACLs, labels and other attributes of the old ones. It also
# keeps a hard link to each old file, with which tssh_move_run can put it back. A file that cannot be linked, such as a
# mount point, could not be renamed either. A run of one file needs no link.
tssh_keep_run_attributes() {
  tssh_with "$t_run_old" cp --attributes-only --preserve=all --no-preserve=timestamps -t "$1/$t_stage" -- || return
  if [ "$t_run" != x ]; then
    t_links=$t_links$t_run_links
    tssh_with "$t_run_old" ln -t "$1/$t_stage/$t_stage" -- || return
  fi
  t_run='' t_run_old='' t_run_links=''
}

# Arguments: MODE/OWNER... Gives each to the staged files that are to have it. The owner comes first, as in tssh_own.
tssh_own_staged() {
  for t_wanted; do
    t_alike=
    tssh_files tssh_list_if_alike :
    [ -z "${t_wanted#*/}" ] || tssh_with "$t_alike" chown -- "${t_wanted#*/}" || return
    tssh_with "$t_alike" chmod -- "${t_wanted%/*}" || return
  done
}

tssh_list_if_alike() { [ "$4/$5" != "$t_wanted" ] || t_alike=$t_alike$2/$t_stage/$3$t_newline; }

# Copies the old files into $t_copies, unless one is too large or they exceed the job's room. Sets t_stats to a line
# "SIZE RAW-MODE UID GID" for each, and t_used to the kilobytes that they take.
tssh_back_up_group() {
  t_used=0
  [ -n "$t_kept" ] || return 0
  t_stats=$(tssh_with "$t_kept" stat -c '%s %f %u %g' --)$t_newline && tssh_with "$t_stats" tssh_measure &&
    mkdir -p -- "$t_copies" && tssh_with "$t_kept" cp --parents --no-preserve=mode -t "$t_copies" --
}

tssh_measure() {
  for t_stat; do
    [ "${t_stat%% *}" -le "$t_most" ] || return
    t_used=$((t_used + ${t_stat%% *} / 1024 + 4))
  done
  [ "$t_used" -le "$t_backup_room" ]
}

# Succeeds if the old files and their backups have the old hashes, and the files that replace them the new ones.
tssh_verify_group() {
  [ -n "$t_hashes" ] || return 0
  { printf '%s' "$t_hashes" && tssh_files tssh_print_backup_hash :; } | sha256sum --check --strict --status
}

tssh_print_backup_hash() { [ -z "$6" ] || [ -z "$8" ] || printf '%s  %s\n' "$6" "$t_copies/$2/$3"; }

# Writes the undo entries.
tssh_log_group() {
  t_is_logged=1 t_backup_room=$((t_backup_room - t_used))
  tssh_files tssh_log_file :
}

tssh_log_file() {
  [ -n "$8" ] || return 0
  [ -n "$6" ] || { tssh_log_undo "$8" '0 0 0 absent' : "$9"; return; }
  t_stat=${t_stats%%"$t_newline"*}
  t_stats=${t_stats#"$t_stat$t_newline"}
  tssh_log_undo "$8" "${t_stat#* } kept" "${t_stat%% *}:$6" "$9"
}

# Takes a file's arguments, and adds it to the run. Fails if another program has written to it since it was verified.
tssh_check_file() {
  t_run=$t_run$2/$t_stage/$3$t_newline t_last=$1
  [ -n "$6" ] || t_run_new=$t_run_new$2/$3$t_newline
  if [ -z "$6" ]; then tssh_is "$2/$3" none; else tssh_is "$2/$3" file && ! [ "$2/$3" -nt "$2/$t_stage/$3" ]; fi
}

# Arguments: directory. Renames the staged files of a run. If our shell is gone, a new one may have resumed the
# session, and the files are then its to write.
tssh_move_run() {
  tssh_start_time $$ || return
  if tssh_with "$t_run" tssh_move_into "$1"; then t_done=$t_last; else tssh_with "$t_run" tssh_put_back "$1"; fi
  tssh_with "$t_run_new" tssh_label
  t_run='' t_run_new=''
  [ "$t_done" = "$t_last" ]
}

# Arguments: directory file...
tssh_move_into() {
  t_directory=$1
  shift
  mv -f -- "$@" "$t_directory"
}

# Arguments: directory staged-file... mv goes on after a file that it cannot rename, but no operation may happen after
# one that failed. So this counts the files before that one, and puts back what was at the paths of those after it.
tssh_put_back() {
  tssh_start_time $$ && [ -d "$1/$t_stage" ] || return
  t_directory=$1 t_is_after=
  shift
  for t_new; do
    t_link=${t_new%/*}/$t_stage/${t_new##*/}
    if [ -e "$t_new" ]; then
      t_is_after=1
    elif [ -z "$t_is_after" ]; then
      t_done=$((t_done + 1))
    elif [ -e "$t_link" ]; then
      mv -f -- "$t_link" "$t_directory"
    else
      rm -f -- "$t_directory/${t_new##*/}"
    fi
  done
}
