# shellcheck shell=sh disable=SC2034,SC2154

# Makes the folder $1 if need be, and succeeds only if it is ours and nobody else can have put things in it.
tssh_claim() {
  [ -d "$1" ] || mkdir -p -- "$1" || return
  # shellcheck disable=SC3067
  if [ -L "$1" ] || [ ! -O "$1" ] || [ ! -w "$1" ]; then
    printf '%s is a symlink, is read-only, or belongs to another user.\n' "$1"
    return 1
  fi
  [ -d "$1/jobs" ] || { chmod 700 "$1" && mkdir -p -- "$1/jobs"; } || return
  t_state=$1
}

# job state-dir. Finds the state folder, and makes the place for this job's journals.
tssh_open_job() {
  if [ -n "$2" ]; then
    tssh_claim "$2" || return
  else
    t_uid=$(id -u)
    if [ "$t_uid" = 0 ]; then
      tssh_claim /var/lib/tssh
    else
      [ -d "${HOME-}" ] && tssh_claim "${XDG_STATE_HOME:-$HOME/.local/state}/tssh"
    fi >/dev/null 2>&1 || tssh_claim "${TMPDIR:-/tmp}/tssh-$t_uid" || return
  fi
  t_job=$t_state/jobs/$1
  mkdir -- "$t_job"
} 2>&1

tssh_close_job() { rm -rf -- "$t_job"; }
