# shellcheck shell=sh disable=SC2154,SC2030,SC2031
# File operations. Each takes a directory whose path has no symlinks, and a name in it. It enters the directory
# in a subshell and then uses only the name, so another user cannot redirect it by swapping in a symlink. An
# empty mode or owner means "leave it as it is".

# Arguments: directory. Changes into it, or exits if it is gone or its path has gained a symlink.
tssh_enter() {
  cd -P -- "$1" 2>/dev/null || tssh_die "Cannot enter $1: it is gone, or permission is denied."
  [ "$PWD" = "$1" ] || tssh_die "$1 has just become a symlink."
}

# Arguments: path, which must be open on descriptor 4. Sets t_pinned to /proc/self/fd/4, a name that nobody can
# point at another file, or to the path if there is no /proc. Exits if the path has been replaced.
tssh_pin() {
  t_pinned=$1
  [ -d /proc/self/fd ] || return 0
  t_pinned=/proc/self/fd/4
  # shellcheck disable=SC3013
  if [ -L "$1" ] || ! [ "$t_pinned" -ef "$1" ]; then tssh_die "$1 was replaced while tssh worked on it."; fi
}

# Arguments: path mode owner. Sets the owner first, because chown clears the setuid bit.
tssh_own() {
  [ -z "$3" ] || chown -- "$3" "$1" || return
  [ -z "$2" ] || chmod -- "$2" "$1"
}

# Arguments: directory name mode owner. Sets them without following a symlink.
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

# Arguments: directory name mode owner. If a mode is given, the new directory is private until that mode is set.
tssh_make_directory() (
  tssh_enter "$1"
  [ -n "$3" ] || umask "$t_umask"
  # The directory may exist already: if this machine has two inventory names, the other session may just have
  # made it.
  t_error=$(mkdir -- "./$2" 2>&1) || { [ -d "./$2" ] && [ ! -L "./$2" ]; } || tssh_die "$t_error"
  [ -z "$3$4" ] || tssh_set_attributes "$@"
)

# Arguments: from to. Renames, and fails if "to" is a directory, where a plain mv would move into it.
tssh_move() {
  mv -fT -- "$1" "$2" 2>/dev/null && return
  if [ -d "$2" ] && [ ! -L "$2" ]; then
    printf '%s is a directory.\n' "$2"
    return 1
  fi
  if [ -L "$2" ] && [ -d "$2" ]; then rm -f -- "$2" || return; fi
  mv -f -- "$1" "$2"
}

# Arguments: directory name temporary-name target owner. Creates or replaces the symlink with one rename.
tssh_symlink() (
  tssh_enter "$1"
  ln -s -- "$4" "./$3" || exit
  if { [ -z "$5" ] || chown -h -- "$5" "./$3"; } && tssh_move "./$3" "./$2"; then exit; fi
  rm -f -- "./$3"
  exit 1
)

# Arguments: directory name new-path.
tssh_rename() (
  tssh_enter "$1"
  tssh_move "./$2" "$3"
)

# Arguments: directory name. Removes a file or a tree. If rm supports it, file systems mounted inside are left
# alone.
tssh_remove() (
  tssh_enter "$1"
  if [ -d "./$2" ] && rm -f --one-file-system 2>/dev/null; then
    rm -rf --one-file-system -- "./$2"
  else
    rm -rf -- "./$2"
  fi
)

# Arguments: directory name. Removes a directory, and fails if it is not empty.
tssh_remove_empty() (
  tssh_enter "$1"
  [ ! -e "./$2" ] || rmdir -- "./$2"
)
