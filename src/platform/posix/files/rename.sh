# shellcheck shell=sh disable=SC2154,SC2030,SC2031
# Gives files and trees their final names. Whatever has the final name is whole.

# Arguments: path. Prints its device and inode, as the controller knows them from tssh_entries.
tssh_identity() {
  if [ "$t_kernel" = Linux ]; then stat -c %d:%i -- "$1"; else stat -f %d:%i -- "$1"; fi
} 2>/dev/null

# Arguments: directory. Prints its device, and the mount point of $t_table that holds it.
tssh_mount_of() {
  t_point=$1 t_device=$(tssh_identity "$1")
  while [ -n "$t_point" ]; do
    case $t_table in *"/$t_point/
//"*) break ;; esac
    t_point=${t_point%/*}
  done
  printf '%s %s/' "${t_device%:*}" "$t_point"
}

# Arguments: name directory. Succeeds if mv would copy the name to get it into that directory, and then remove it.
tssh_move_would_copy() {
  if [ "$PWD" != "$2" ]; then
    t_table=$(tssh_mount_table)
    [ "$(tssh_mount_of "$PWD")" = "$(tssh_mount_of "$2")" ] || return 0
  fi
  # overlayfs cannot rename a directory of its lower layers. That matters most if mv would then remove across a mount.
  [ -d "$1" ] && [ ! -L "$1" ] && ! tssh_refuse_mounts "$1" >/dev/null &&
    [ "$(stat -f -c %T . 2>/dev/null)" = overlayfs ]
}

# Arguments: from to based-on. Renames within one file system, if "to" is as tssh_expect expects.
tssh_replace() {
  tssh_expect "$2" "$3"
  # A directory cannot replace a file in one rename.
  case $3 in file | symlink | special) [ -L "$1" ] || [ ! -d "$1" ] || rm -f -- "$2" || return ;; esac
  tssh_move "$1" "$2"
}

# Arguments: directory name new-directory new-name temporary-name based-on. To another file system it copies
# under the temporary name, and removes the original only when the copy has the new name.
tssh_rename() (
  tssh_enter "$1"
  t_to=${3%/}/$4 t_copy=${3%/}/$5
  [ -z "$6" ] || [ -e "./$2" ] || [ -L "./$2" ] || exit 75
  if ! tssh_move_would_copy "./$2" "$3"; then
    tssh_replace "./$2" "$t_to" "$6"
    exit
  fi
  tssh_expect "$t_to" "$6"
  [ -w . ] || tssh_die "Cannot write in $1: permission is denied, or the file system is read-only."
  [ -L "./$2" ] || tssh_refuse_mounts "./$2" || exit 1
  tssh_temporary "$t_copy"
  trap 'tssh_remove_tree "$t_copy"' EXIT
  trap 'exit 1' HUP INT PIPE TERM
  cp -a -- "./$2" "$t_copy" || exit 1
  # Ignore signals from here on, or a part of the original could stay behind.
  trap '' HUP INT PIPE TERM
  tssh_replace "$t_copy" "$t_to" "$6" && tssh_remove_tree "./$2"
)

# Arguments: path. Records a staging folder, so that it is removed if this session is lost.
tssh_begin_staging() { printf '%s\n' "$1" >"$t_journal_dir/temporary.staging" || :; } 2>/dev/null

# Arguments: directory staging-name name. Gives a staging folder its final name, which must still be free.
tssh_finish_staging() (
  tssh_enter "$1"
  tssh_replace "./$2" "./$3" none && tssh_label -R "./$3"
)

# Arguments: path exit-status. Removes a staging folder after an operation in it has failed. Returns that status.
tssh_abandon_staging() (
  # Ignore signals, or a new shell could go on with a folder that is half removed.
  trap '' HUP INT PIPE TERM
  tssh_remove_tree "$1"
  exit "$2"
)
