# shellcheck shell=sh disable=SC2034,SC2154
# Tells which sessions are alive. Each process of a session creates an empty pid file named
# SESSION~ROLE~PID~START~BOOT, which works even on a full disk. The start time and boot id protect against a
# reused pid. ROLE is "shell", or "job~ID" for a command's runner or a revert timer.

# Arguments: pid. Sets t_start_time (0 on a host without /proc). Fails if the process has ended.
tssh_start_time() {
  if [ ! -r /proc/self/stat ]; then
    t_start_time=0
    # The start time that BSD's ps shows moves when the clock is set. So only check that the pid is still a shell's.
    kill -s 0 "$1" || return
    case $(ps -o stat= -o comm= -p "$1") in Z*) return 1 ;; '' | *sh) return 0 ;; *) return 1 ;; esac
  fi
  read -r t_start_time <"/proc/$1/stat" || return
  # shellcheck disable=SC2086
  set -- ${t_start_time##*) }
  t_start_time=${20}
  [ "$1" != Z ]
} 2>/dev/null

# Arguments: role. Creates the pid file of this process.
tssh_create_pid_file() { tssh_start_time $$ && true >"$t_session~$1~$$~$t_start_time~$t_boot"; }

# Arguments: pid-file. Sets t_pid, and succeeds if that process is still running.
tssh_pid_file_is_live() {
  t_pid_stem=${1%"~$t_boot"}
  t_pid=${t_pid_stem%\~*}
  t_pid=${t_pid##*~}
  [ "$t_pid_stem" != "$1" ] && tssh_start_time "$t_pid" && [ "$t_start_time" = "${t_pid_stem##*~}" ]
}

# Arguments: a session's path, with or without ~ROLE. Succeeds if any such process is running, and sets t_pid to
# it.
tssh_is_alive() {
  for t_pid_file in "$1"~*; do
    if tssh_pid_file_is_live "$t_pid_file"; then return 0; fi
  done
  return 1
}

# Sleeps for 0.1 s, or for 1 s where sleep takes no fractions.
tssh_short_sleep() { sleep 0.1 2>/dev/null || sleep 1; }

# Call it once a second. Counts in t_silent_seconds how long the heartbeat file has not changed. A shell that is
# "working" is not waiting for its controller, so that resets the count. During an upload, the size of the
# temporary file serves as the heartbeat.
tssh_count_silence() {
  t_before=$t_heartbeat t_heartbeat='' t_size=''
  read -r t_heartbeat t_size <"$t_session.beat"
  if [ "$t_heartbeat" = receiving ]; then
    t_heartbeat=$(wc -c <"$(cat "$t_session.d/temporary.$t_shell")")
    [ "$((t_heartbeat))" != "$t_size" ] || t_heartbeat=working
  fi
  case $t_heartbeat in
    '' | working) t_silent_seconds=0 ;;
    "$t_before") t_silent_seconds=$((t_silent_seconds + 1)) ;;
    *) t_silent_seconds=0 ;;
  esac
}
