# shellcheck shell=sh disable=SC2154
# Starts a package manager once no other process has its locks. Left to themselves, some managers would wait for
# ever and others not at all. transaction.ts sets these variables:
#   t_lock_timeout   how many seconds to wait
#   t_success_codes  the exit codes that mean success
#   t_kernel_locks   files that are locked with fcntl
#   t_pid_locks      files that contain the pid of the lock's owner
#   t_plain_locks    files that are a lock by existing

# Arguments: pid lock. Sets t_lock_owner to a description for messages.
tssh_describe_owner() {
  t_program=unknown
  read -r t_program <"/proc/$1/comm"
  t_lock_owner="$2, which process $1 ($t_program) holds"
}

# Succeeds if any of the locks is taken, and describes it in t_lock_owner.
tssh_locked() {
  for t_lock in $t_plain_locks; do
    t_lock_owner="$t_lock (if no package manager is running, remove that file)"
    [ ! -e "$t_lock" ] || return 0
  done
  for t_lock in $t_pid_locks; do
    t_pid=
    read -r t_pid <"$t_lock"
    if [ -n "$t_pid" ] && [ -d "/proc/$t_pid" ]; then
      tssh_describe_owner "$t_pid" "$t_lock"
      return 0
    fi
  done
  [ -n "$t_kernel_locks" ] && [ -r /proc/locks ] || return 1
  t_seen=
  while read -r _ t_kind _ t_access t_pid _; do
    [ "$t_kind $t_access" = 'POSIX WRITE' ] || continue
    case "$t_seen " in *" $t_pid "*) continue ;; esac
    t_seen="$t_seen $t_pid"
    for t_open in "/proc/$t_pid/fd/"*; do
      for t_lock in $t_kernel_locks; do
        # shellcheck disable=SC3013 # Every sh has -ef.
        [ "$t_open" -ef "$t_lock" ] || continue
        tssh_describe_owner "$t_pid" "$t_lock"
        return 0
      done
    done
  done </proc/locks
  return 1
} 2>/dev/null

t_waited=0
# Arguments: program argument... Waits for the locks and runs the program. Returns 0 for a success code, 75 if
# the wait timed out, and otherwise the program's exit status.
tssh_when_unlocked() {
  while :; do
    while tssh_locked; do
      if [ "$t_waited" -ge "$t_lock_timeout" ]; then
        echo "Gave up after $t_waited s of waiting for $t_lock_owner." >&2
        return 75
      fi
      [ $((t_waited % 10)) != 0 ] || echo "Waiting up to $((t_lock_timeout - t_waited)) s for $t_lock_owner"
      sleep 1
      t_waited=$((t_waited + 1))
    done
    "$@"
    t_status=$?
    case " $t_success_codes " in *" $t_status "*) return 0 ;; esac
    # These codes may mean that another process took the lock just before us, so try again if it is locked.
    # Other codes are final: after a crash, the lock that remains is the crashed program's own.
    case $t_status in 1 | 7 | 100 | 200) ;; *) return "$t_status" ;; esac
    tssh_locked && [ "$t_waited" -lt "$t_lock_timeout" ] || return "$t_status"
    t_waited=$((t_waited + 1))
  done
}
