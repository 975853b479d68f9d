# shellcheck shell=sh
# Reads the status and logs of services under OpenRC and SysV init.

# Arguments: openrc|sysvinit name... Prints four fields for each service: the exit status of "status" (or
# "missing" or "unmanaged"), its output, whether the service starts at boot, and whether it can reload.
tssh_init_scripts() {
  t_manager=$1
  shift
  for t_name; do
    t_script=/etc/init.d/$t_name t_output=
    [ "$t_manager" != openrc ] || [ -f "$t_script" ] || t_script=$(rc-service --resolve "$t_name")
    if [ ! -d /etc/init.d ]; then
      printf unmanaged
    elif [ ! -f "$t_script" ] || [ ! -x "$t_script" ]; then
      printf missing
    else
      t_output=$(tssh_init_status 2>&1)
      printf '%s' $?
    fi
    tssh_field
    printf '%s' "$t_output"
    tssh_field
    if [ "$t_manager" = openrc ]; then
      tssh_any_link /etc/runlevels/*/"$t_name"
    else
      tssh_any_link /etc/rc[S2-5].d/S[0-9][0-9]"$t_name" /etc/rc.d/rc[2-5].d/S[0-9][0-9]"$t_name"
    fi
    tssh_field
    ! grep -qE '^[^#]*(^|[^-_[:alnum:]])reload *["|()]|^[^#]*extra_[a-z_]*commands=.*reload' "$t_script" || printf yes
    tssh_field
  done
} 2>/dev/null

# Runs "status" for the service $t_name, with its output and exit status. Call it only in a subshell.
tssh_init_status() {
  cd / || return
  [ "$t_manager" = openrc ] || exec "$t_script" status
  t_output=$(rc-service "$t_name" status 2>&1)
  t_status=$?
  # With Debian's start-stop-daemon, OpenRC records the pid file but never checks it, so it misses a crash.
  if [ "$t_status" = 0 ] && t_pid=$(cat "$(cat "/run/openrc/options/$t_name/pidfile")"); then
    case $t_pid in '' | *[!0-9]*) ;; *) [ -d "/proc/$t_pid" ] || t_output='status: crashed' t_status=32 ;; esac
  fi 2>/dev/null
  printf '%s' "$t_output"
  return "$t_status"
}

# Arguments: path... Prints "yes" for each that is a symlink.
tssh_any_link() {
  for t_link; do
    [ ! -L "$t_link" ] || printf yes
  done
}

# Arguments: name. Prints the service's last log lines. Neither manager keeps a log, so this looks where daemons
# usually write.
tssh_init_log() {
  for t_log in "/var/log/$1.log" "/var/log/$1/error.log" "/var/log/$1/$1.log"; do
    [ -s "$t_log" ] && tail -n 12 "$t_log" && return
  done
  for t_log in /var/log/syslog /var/log/messages; do
    tail -n 500 "$t_log" | grep -F -e " $1:" -e " ${1}[" | tail -n 12
  done
} 2>/dev/null
