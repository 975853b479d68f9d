# shellcheck shell=sh disable=SC2154,SC2034,SC3013,SC3067
# A fast path that writes many files with a few processes. Each directory gets a private staging folder. The group
# first writes all its files there, and backs up the old ones. Then it replaces them a slice at a time, with one mv. A
# slice is the consecutive files of one directory. A failure is not reported: the files before it are written, the
# others are as they were, and the request falls back to tssh_write for each of those. The request defines:
#   tssh_body_N      prints the content of file N
#   tssh_slice_K     calls "$1" with the arguments of each file of slice K
#   tssh_records_K   records the pending reactions and the project's entries of slice K
#   tssh_slices      calls "$1" with K and the directory of each slice
# A file's arguments are: N directory name mode owner old-hash new-hash backup-name undo-record. A new file has no
# hashes, and a file without an undo entry has no backup-name. Paths are relative to the group's base directory.
#
# The shell has no arrays, so a list is a variable with a line for each item:
#   t_staged, t_old_staged   the staged files, and those of them that replace a file
#   t_kept                   the old files that get a backup
#   t_hashes                 "HASH  PATH" for each of t_old_staged
#   t_attributes             each MODE/OWNER that some file is to have
#   t_folders, t_links       the folders and hard links to remove at the end
#   t_slice_*                the lists of the current slice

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

# Arguments: function. Calls it with the arguments of each file of the group, until it fails.
tssh_files() {
  t_for_file=$1
  tssh_slices tssh_files_of_slice
}

tssh_files_of_slice() { "tssh_slice_$1" "$t_for_file"; }

# Arguments: first-id base temporary-name backup-folder max-backup-bytes directories path... "directories" lists
# those of the files, and the paths are all the directories from the base down to them. Sets t_done to the number of
# files written, and prints a part with status 0 for each. Fails if its subshell was killed before it could clean up.
tssh_write_group() {
  t_done=0
  [ -z "$t_failed" ] && tssh_log_begun "$1" || return 0
  t_outcome=$(tssh_try_group "$@") || return $(($? > 128))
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
  t_folders='' t_staged='' t_links='' t_old_staged='' t_kept='' t_hashes='' t_attributes='' t_is_logged=''
  shift 6
  # Give up if another user can write on the way to a file, because they could swap a folder for a symlink.
  t_unsafe=$(find "$@" -prune \( ! -type d -o ! -user "$t_uid" ! -user 0 -o -perm -020 -o -perm -002 \) -print) &&
    [ -z "$t_unsafe" ] && tssh_files tssh_list_file || exit 1
  # Replacing a file needs options that only GNU's cp has.
  case $t_old_staged:$t_cp_version in :* | *'(GNU '*) ;; *) exit 1 ;; esac
  trap tssh_end_group EXIT
  trap 'exit 1' HUP INT PIPE TERM
  tssh_with "$t_directories" tssh_make_stages && tssh_slices tssh_stage_slice &&
    tssh_with "$t_attributes" tssh_own_staged || exit 0
  tssh_with "$t_old_staged" sync --
  tssh_back_up_group && tssh_verify_group && tssh_slices tssh_replace_slice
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
  t_old_staged=$t_old_staged$t_new$t_newline
  t_hashes="$t_hashes$7  $t_new$t_newline"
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
    [ -z "$t_old_staged" ] || t_subfolders=$t_subfolders$t_path/$t_stage$t_newline
  done
  t_folders=$t_subfolders$t_stages
  tssh_with "$t_stages$t_subfolders" mkdir -m 700 -- || return
  # A new file gets the group of a setgid directory only if the staging folder has inherited that bit.
  for t_directory; do
    [ ! -g "$t_directory" ] || [ -g "$t_directory/$t_stage" ] || return
  done
  # A replaced file must not gain its directory's default ACL, and only tssh_write removes that. ls shows it as "+".
  case $t_newline$(tssh_with "$t_subfolders" ls -ld --) in *"${t_newline}drwx--"[-S]---+*) return 1 ;; esac
}

# Takes a file's arguments, and writes its content into the staging folder.
tssh_stage_file() {
  # On a file system that ignores case, two names may be one file. noclobber makes the second write fail.
  set -C
  "tssh_body_$1" >"$2/$t_stage/$3" || return
  set +C
  [ -z "$6" ] || t_slice_old=$t_slice_old$2/$3$t_newline t_slice_links=$t_slice_links$2/$t_stage/$t_stage/$3$t_newline
  t_count=$((t_count + 1))
}

# Arguments: K directory. Stages the files of a slice, with the ACLs, labels and other attributes of the old ones. It
# also keeps a hard link to each old file, for tssh_put_back. A file that cannot be linked, such as a mount point, could
# not be renamed either. A slice of one file needs no link.
tssh_stage_slice() {
  t_count=0 t_slice_old='' t_slice_links=''
  "tssh_slice_$1" tssh_stage_file &&
    tssh_with "$t_slice_old" cp --attributes-only --preserve=all --no-preserve=timestamps -t "$2/$t_stage" -- || return
  [ "$t_count" -gt 1 ] || return 0
  t_links=$t_links$t_slice_links
  tssh_with "$t_slice_old" ln -t "$2/$t_stage/$t_stage" --
}

# Arguments: MODE/OWNER... Gives each to the staged files that are to have it. The owner comes first, as in tssh_own.
tssh_own_staged() {
  for t_wanted; do
    t_alike=
    tssh_files tssh_list_if_alike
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

# Arguments: line-of-t_stats... Adds them to t_used, and fails at either limit.
tssh_measure() {
  for t_stat; do
    [ "${t_stat%% *}" -le "$t_most" ] || return
    t_used=$((t_used + ${t_stat%% *} / 1024 + 4))
  done
  [ "$t_used" -le "$t_backup_room" ]
}

# Succeeds if the backups have the old hashes, and the staged files that replace a file have the new ones.
tssh_verify_group() {
  [ -n "$t_hashes" ] || return 0
  { printf '%s' "$t_hashes" && tssh_files tssh_print_backup_hash; } | sha256sum --check --strict --status
}

tssh_print_backup_hash() { [ -z "$6" ] || [ -z "$8" ] || printf '%s  %s\n' "$6" "$t_copies/$2/$3"; }

# Arguments: K directory. Verifies the old files of a slice, records what is about to change, and renames the staged
# files. Nothing is recorded any earlier, so a slice that is never reached has no undo entry or pending reaction.
tssh_replace_slice() {
  t_slice_staged='' t_slice_new='' t_slice_old='' t_slice_hashes=''
  "tssh_slice_$1" tssh_list_in_slice &&
    [ "$(tssh_with "$t_slice_old" exec sha256sum --)" = "${t_slice_hashes%"$t_newline"}" ] &&
    "tssh_records_$1" && "tssh_slice_$1" tssh_log_file && "tssh_slice_$1" tssh_is_untouched || return
  # If our shell is gone, a new one may have resumed the session, and the files are then its to write.
  tssh_start_time $$ || return
  if tssh_with "$t_slice_staged" tssh_move_into "$2"; then
    t_done=$t_last
  else
    tssh_with "$t_slice_staged" tssh_put_back "$2"
  fi
  tssh_with "$t_slice_new" tssh_label
  [ "$t_done" = "$t_last" ]
}

# Takes a file's arguments, and adds it to the slice's lists. Fails unless it is absent, or a regular file, as expected.
tssh_list_in_slice() {
  t_slice_staged=$t_slice_staged$2/$t_stage/$3$t_newline t_last=$1
  if [ -z "$6" ]; then
    t_slice_new=$t_slice_new$2/$3$t_newline
    tssh_is "$2/$3" none
  else
    t_slice_old=$t_slice_old$2/$3$t_newline t_slice_hashes="$t_slice_hashes$6  $2/$3$t_newline"
    tssh_is "$2/$3" file
  fi
}

# Takes a file's arguments, and writes its undo entry. The first entry keeps all of the group's backups.
tssh_log_file() {
  [ -n "$8" ] || return 0
  [ -n "$t_is_logged" ] || t_is_logged=1 t_backup_room=$((t_backup_room - t_used))
  [ -n "$6" ] || { tssh_log_undo "$8" '0 0 0 absent' : "$9"; return; }
  t_stat=${t_stats%%"$t_newline"*}
  t_stats=${t_stats#"$t_stat$t_newline"}
  tssh_log_undo "$8" "${t_stat#* } kept" "${t_stat%% *}:$6" "$9"
}

# Takes a file's arguments. A last look before the rename, which starts no process: fails if another program has made
# the file, or written to it, while the slice was hashed and recorded.
tssh_is_untouched() {
  if [ -z "$6" ]; then tssh_is "$2/$3" none; else tssh_is "$2/$3" file && ! [ "$2/$3" -nt "$2/$t_stage/$3" ]; fi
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
