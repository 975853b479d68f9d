# shellcheck shell=sh disable=SC2034,SC2154
# Who is alive. Each process of a session leaves an empty file named SESSION~ROLE~PID~START~BOOT, which even a
# full disk allows. t_session is the session's path, and so the start of all its files' names.

# pid. Sets t_start_time to when it started, and fails if it has ended.
tssh_start_time() {
  if [ ! -r /proc/self/stat ]; then
    t_start_time=0
    kill -s 0 "$1"
    return
  fi
  read -r t_start_time <"/proc/$1/stat" || return
  # shellcheck disable=SC2086
  set -- ${t_start_time##*) }
  t_start_time=${20}
  [ "$1" != Z ]
} 2>/dev/null

# role
tssh_create_pid_file() { tssh_start_time $$ && true >"$t_session~$1~$$~$t_start_time~$t_boot"; }

# sign. Sets t_pid, and succeeds if that process lives.
tssh_pid_file_is_live() {
  t_pid_stem=${1%"~$t_boot"}
  t_pid=${t_pid_stem%\~*}
  t_pid=${t_pid##*~}
  [ "$t_pid_stem" != "$1" ] && tssh_start_time "$t_pid" && [ "$t_start_time" = "${t_pid_stem##*~}" ]
}

# A session's path, with or without ~ROLE.
tssh_is_alive() {
  for t_pid_file in "$1"~*; do
    if tssh_pid_file_is_live "$t_pid_file"; then return 0; fi
  done
  return 1
}

tssh_short_sleep() { sleep 0.1 2>/dev/null || sleep 1; }

# Called once a second: counts in t_silent_seconds how long the shell has waited for its controller.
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
