# shellcheck shell=sh
# Removes trees without crossing a mount. Mounts come from the mount table, because a bind mount can have the
# same device as the directory around it. This file needs nothing else of the library, so commands include it too.

# Prints each mount point as "//PATH/" and a newline, and then "//". No path holds "//", so a name may have
# newlines. Linux writes odd characters in octal; other systems have only the output of mount.
tssh_mount_table() {
  if [ -r /proc/self/mountinfo ]; then
    printf '%b\n//' "$(sed 's,^[^ ]* [^ ]* [^ ]* [^ ]* \([^ ]*\) .*,/\1/,; s,\\,\\0,g' /proc/self/mountinfo)"
  else
    mount 2>/dev/null | sed -n 's,^[^ ]* on \(/.*\) (.*,/\1/,p'
    printf //
  fi
}

# Arguments: directory [inside]. Fails, naming the mount, if one is at or below the directory. With "inside", the
# directory itself may be a mount point.
tssh_refuse_mounts() (
  # rm cannot enter such a directory either.
  cd -P -- "$1" 2>/dev/null || exit 0
  if [ "$PWD" = / ]; then
    printf '%s is the root directory.\n' "$1"
    exit 1
  fi
  t_table=$(tssh_mount_table) t_end='
//'
  while :; do
    case $t_table in *"/$PWD/"*) t_table=${t_table#*"/$PWD/"} ;; *) exit 0 ;; esac
    t_point=$PWD/${t_table%%"$t_end"*}
    [ "${2-}$t_point" = "inside$PWD/" ] || break
  done
  printf '%s is a mount point, and tssh removes nothing across a mount. Unmount it first.\n' "${t_point%/}"
  exit 1
)

# Arguments: path. Removes a file or a tree. If the tree has a mount, it removes nothing and fails.
tssh_remove_tree() {
  if [ -L "$1" ] || [ ! -d "$1" ]; then
    rm -f -- "$1"
  elif ! tssh_refuse_mounts "$1"; then
    return 1
  elif rm -f --one-file-system 2>/dev/null; then
    # This also stops at what the table does not list, such as a btrfs subvolume.
    rm -rf --one-file-system -- "$1"
  else
    rm -rf -- "$1"
  fi
}
