# shellcheck shell=sh disable=SC2154,SC2030,SC2031
# File operations. Each takes a directory whose path has no symlinks, and a name in it. It enters the directory
# in a subshell and then uses only the name, so another user cannot redirect it by swapping in a symlink. An
# empty mode or owner means "leave it as it is". Exit status 75 means "stale": the path is not as the controller
# read it, and nothing was changed.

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

# Arguments: path based-on. Succeeds if the path is as the controller read it: "none" for nothing, a type, or a
# file's hash. "" accepts anything. Only a hash starts a process.
tssh_is() {
  case $2 in
    '') ;;
    none) [ ! -e "$1" ] && [ ! -L "$1" ] ;;
    symlink) [ -L "$1" ] ;;
    file) [ ! -L "$1" ] && [ -f "$1" ] ;;
    directory) [ ! -L "$1" ] && [ -d "$1" ] ;;
    special) [ ! -L "$1" ] && [ -e "$1" ] && [ ! -f "$1" ] && [ ! -d "$1" ] ;;
    *) [ ! -L "$1" ] && [ -f "$1" ] && tssh_has_hash "$1" "$2" ;;
  esac
}

# Arguments: those of tssh_is. Exits with 75 unless that succeeds.
tssh_expect() { tssh_is "$@" || exit 75; }

# Arguments: path mode owner. Succeeds if the path has them.
tssh_has_attributes() {
  t_user=${3%:*} t_group=
  case $3 in *:*) t_group=${3#*:} ;; esac
  [ -z "$2$3" ] ||
    [ "$(find "$1" -prune ${2:+-perm "$2"} ${t_user:+-user "$t_user"} ${t_group:+-group "$t_group"})" ]
}

# Arguments: path mode owner. Sets the owner first, because chown clears the setuid bit.
tssh_own() {
  [ -z "$3" ] || chown -- "$3" "$1" || return
  [ -z "$2" ] || chmod -- "$2" "$1"
}

# Arguments: directory name mode owner [based-on]. Sets them without following a symlink.
tssh_set_attributes() (
  tssh_enter "$1"
  tssh_expect "./$2" "${5-}"
  tssh_own_entry "$@"
)

# Takes the arguments of tssh_set_attributes, in a subshell that has entered the directory.
tssh_own_entry() {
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
}

# Arguments: directory name mode owner based-on. If a mode is given, the new directory is private until that mode
# is set.
tssh_make_directory() (
  tssh_enter "$1"
  [ -n "$3" ] || umask "$t_umask"
  if t_error=$(mkdir -- "./$2" 2>&1); then
    case $2 in .tssh-????????????????) ;; *) tssh_label "./$2" ;; esac
  elif [ -z "$5" ] || tssh_is "./$2" none; then
    tssh_is "./$2" directory || tssh_die "$t_error"
  else
    # If this machine has two inventory names, the other session may just be making the same directory.
    tssh_expect "./$2" directory
    tssh_has_attributes "./$2" "$3" "$4" || { tssh_short_sleep && tssh_has_attributes "./$2" "$3" "$4"; } || exit 75
    exit 0
  fi
  [ -z "$3$4" ] || tssh_own_entry "$@"
)

# Arguments: from to. Renames, and fails if "to" is a directory, where a plain mv would move into it.
tssh_move() {
  mv -fT -- "$1" "$2" 2>/dev/null && return
  if [ -d "$2" ] && [ ! -L "$2" ]; then
    printf '%s is a directory.\n' "$2"
    return 1
  fi
  if [ -L "$2" ] && [ -d "$2" ]; then
    # BSD's mv has -h in place of -T.
    [ "$(uname)" != Linux ] && mv -fh -- "$1" "$2" 2>/dev/null && return
    rm -f -- "$2" || return
  fi
  mv -f -- "$1" "$2"
}

# Arguments: directory name temporary-name target owner based-on. Creates or replaces the symlink with one rename.
tssh_symlink() (
  tssh_enter "$1"
  tssh_is "./$2" "$6" || [ "$(readlink -- "./$2" 2>/dev/null)" = "$4" ] || exit 75
  # A new link needs no rename. Without -T, which BSD lacks, ln would link inside a directory of that name.
  if [ "$5$6" = none ] && ln -sT -- "$4" "./$2" 2>/dev/null; then
    tssh_label "./$2"
    exit
  fi
  ln -s -- "$4" "./$3" || exit
  if { [ -z "$5" ] || chown -h -- "$5" "./$3"; } && tssh_move "./$3" "./$2"; then
    tssh_label "./$2"
    exit
  fi
  rm -f -- "./$3"
  exit 1
)

# Arguments: directory name based-on. Removes a file or a tree.
tssh_remove() (
  tssh_enter "$1"
  tssh_is "./$2" none || tssh_expect "./$2" "$3"
  tssh_remove_tree "./$2"
)

# Arguments: directory name. Removes a directory, and fails if it is not empty.
tssh_remove_empty() (
  tssh_enter "$1"
  [ ! -e "./$2" ] || rmdir -- "./$2"
)
