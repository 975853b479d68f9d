# shellcheck shell=sh disable=SC2154
# Starts a package manager once nobody else has its locks. Left alone, some would wait for ever and some not at all.
# The controller sets t_lock_timeout in seconds, t_success_codes to the exit codes that mean success, and three lists of paths:
# t_kernel_locks are locked with fcntl, t_pid_locks hold a process id, and t_plain_locks count by being there.

tssh_describe_owner() {
  t_program=unknown
  read -r t_program <"/proc/$1/comm"
  t_lock_owner="$2, which process $1 ($t_program) holds"
}

# Succeeds if a lock is taken, and says by whom in t_lock_owner.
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
    # With these codes, another process may have been quicker to the lock. After a crash, the lock is the dead one's.
    case $t_status in 1 | 7 | 100 | 200) ;; *) return "$t_status" ;; esac
    tssh_locked && [ "$t_waited" -lt "$t_lock_timeout" ] || return "$t_status"
    t_waited=$((t_waited + 1))
  done
}
