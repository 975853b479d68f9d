# shellcheck shell=sh disable=SC2034,SC2154
# The frame of every reply. The controller sets t_mark, a random word that no output can hold by chance.
# The files of this library share one shell, and so its t_ variables.

PATH=$PATH:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
export PATH
unset CDPATH

# Users' commands get these back.
t_umask=$(umask)
t_locale=${LC_ALL-}
t_cwd=$PWD
umask 077
LC_ALL=C
export LC_ALL

t_setsid=
if command -v setsid >/dev/null 2>&1; then t_setsid=setsid; fi

# Ends one part of a reply with its status, or speaks to the controller.
tssh_mark() { printf '%s:%s\n' "$t_mark" "$1"; }

# Ends one field of a part.
tssh_field() { printf '%s;' "$t_mark"; }

# Only for subshells.
tssh_die() {
  printf '%s\n' "$*"
  exit 1
}
