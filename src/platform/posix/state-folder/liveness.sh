# shellcheck shell=sh disable=SC2034,SC2154
# Who is alive. Each process of a session leaves an empty file named SESSION~ROLE~PID~START~BOOT, which even a
# full disk allows. t_me is the session's path, and so the start of all its files' names.

# pid. Sets t_born to when it started, and fails if it has ended.
tssh_born() {
  if [ ! -r /proc/self/stat ]; then
    t_born=0
    kill -s 0 "$1"
    return
  fi
  read -r t_born <"/proc/$1/stat" || return
  # shellcheck disable=SC2086
  set -- ${t_born##*) }
  t_born=${20}
  [ "$1" != Z ]
} 2>/dev/null

# role
tssh_sign() { tssh_born $$ && true >"$t_me~$1~$$~$t_born~$t_boot"; }

# sign. Sets t_pid, and succeeds if that process lives.
tssh_stands() {
  t_signed=${1%"~$t_boot"}
  t_pid=${t_signed%\~*}
  t_pid=${t_pid##*~}
  [ "$t_signed" != "$1" ] && tssh_born "$t_pid" && [ "$t_born" = "${t_signed##*~}" ]
}

# A session's path, with or without ~ROLE.
tssh_lives() {
  for t_sign in "$1"~*; do
    if tssh_stands "$t_sign"; then return 0; fi
  done
  return 1
}

tssh_nap() { sleep 0.1 2>/dev/null || sleep 1; }

# Called once a second: counts in t_quiet how long the shell has waited for its controller.
tssh_listen() {
  t_before=$t_heard t_heard='' t_size=''
  read -r t_heard t_size <"$t_me.beat"
  if [ "$t_heard" = receiving ]; then
    t_heard=$(wc -c <"$(cat "$t_me.d/temporary.$t_shell")")
    [ "$((t_heard))" != "$t_size" ] || t_heard=working
  fi
  case $t_heard in
    '' | working) t_quiet=0 ;;
    "$t_before") t_quiet=$((t_quiet + 1)) ;;
    *) t_quiet=0 ;;
  esac
}
