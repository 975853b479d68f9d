# shellcheck shell=sh disable=SC2154,SC2030,SC2031
# File operations. Each gets a directory without links in it and a name, and runs in a subshell that has
# entered that directory, so that no other user can lead it elsewhere by swapping in a symlink.

tssh_enter() {
  cd -P -- "$1" 2>/dev/null || tssh_die "Cannot enter $1: it is gone, or permission is denied."
  [ "$PWD" = "$1" ] || tssh_die "$1 has just become a symlink."
}

# Sets t_pinned to a name for what descriptor 4 has open, which nobody can point at another file.
tssh_pin() {
  t_pinned=$1
  [ -d /proc/self/fd ] || return 0
  t_pinned=/proc/self/fd/4
  # shellcheck disable=SC3013
  if [ -L "$1" ] || ! [ "$t_pinned" -ef "$1" ]; then tssh_die "$1 was replaced while tssh worked on it."; fi
}

# The owner goes first, because chown clears setuid.
tssh_own() {
  [ -z "$3" ] || chown -- "$3" "$1" || return
  [ -z "$2" ] || chmod -- "$2" "$1"
}

# directory name mode owner
tssh_set_attributes() (
  tssh_enter "$1"
  if [ -L "./$2" ]; then
    [ -z "$3" ] || tssh_die "$2 has just become a symlink."
    chown -h -- "$4" "./$2"
  elif [ -r "./$2" ] && { [ -f "./$2" ] || [ -d "./$2" ]; }; then
    exec 4<"./$2"
    tssh_pin "./$2"
    tssh_own "$t_pinned" "$3" "$4"
  else
    tssh_own "./$2" "$3" "$4"
  fi
)

# directory name mode owner. One that is to get a mode is private until it has it.
tssh_make_directory() (
  tssh_enter "$1"
  [ -n "$3" ] || umask "$t_umask"
  # Another run, for another name of this machine, may just have made it.
  t_error=$(mkdir -- "./$2" 2>&1) || { [ -d "./$2" ] && [ ! -L "./$2" ]; } || tssh_die "$t_error"
  [ -z "$3$4" ] || tssh_set_attributes "$@"
)

# Renames without ever moving into a directory.
tssh_move() {
  mv -fT -- "$1" "$2" 2>/dev/null && return
  if [ -d "$2" ] && [ ! -L "$2" ]; then
    printf '%s is a directory.\n' "$2"
    return 1
  fi
  if [ -L "$2" ] && [ -d "$2" ]; then rm -f -- "$2" || return; fi
  mv -f -- "$1" "$2"
}

# directory name temporary-name target owner
tssh_symlink() (
  tssh_enter "$1"
  ln -s -- "$4" "./$3" || exit
  if { [ -z "$5" ] || chown -h -- "$5" "./$3"; } && tssh_move "./$3" "./$2"; then exit; fi
  rm -f -- "./$3"
  exit 1
)

# directory name new-path
tssh_rename() (
  tssh_enter "$1"
  tssh_move "./$2" "$3"
)

# directory name. What is mounted inside a tree is not part of it, where rm can tell.
tssh_remove() (
  tssh_enter "$1"
  if [ -d "./$2" ] && rm -f --one-file-system 2>/dev/null; then
    rm -rf --one-file-system -- "./$2"
  else
    rm -rf -- "./$2"
  fi
)

# directory name
tssh_remove_empty() (
  tssh_enter "$1"
  [ ! -e "./$2" ] || rmdir -- "./$2"
)
