# shellcheck shell=sh disable=SC2034,SC2154
# Gathers the host's facts during the handshake.

# Prints the fields that facts.ts reads, in the order it expects. A field is empty if the host lacks that
# information. Sets t_kernel and t_uid.
tssh_facts() {
  t_uname=$(uname -snrm)
  t_kernel=${t_uname%% *}
  printf '%s' "$t_uname"
  tssh_field
  t_ids=$(id)
  t_uid=${t_ids#uid=}
  t_uid=${t_uid%%[!0-9]*}
  printf '%s' "$t_ids"
  tssh_field
  # systemd-detect-virt takes as long as all the rest, so it runs beside that.
  if command -v systemd-detect-virt >/dev/null; then systemd-detect-virt | tssh_more_facts; else tssh_more_facts; fi
  return 0
} 2>/dev/null </dev/null

# Prints the other fields. Standard input has the kind of virtualization.
tssh_more_facts() {
  printf '%s' "$t_umask"
  tssh_field
  printf '%s' "$t_locale"
  tssh_field
  printf '%s' "$t_cwd"
  tssh_field
  printf '%s' "${HOME-}"
  tssh_field
  cat /etc/os-release || cat /usr/lib/os-release || sw_vers
  tssh_field
  if [ -r /proc/meminfo ]; then
    grep -hE '^(MemTotal|SwapTotal|processor)' /proc/meminfo /proc/cpuinfo
  else
    sysctl hw.ncpu hw.memsize hw.physmem
  fi
  tssh_field
  ip -o addr || ifconfig -a || cat /proc/net/fib_trie
  tssh_field
  # Without the timeout, a host with broken DNS would wait here for half a minute.
  timeout 2 hostname -f
  tssh_field
  if [ -d /run/systemd/system ]; then
    echo systemd
  elif [ -d /run/openrc ]; then
    echo openrc
  elif [ -f /etc/inittab ] && [ -d /etc/init.d ] && { [ -d /etc/rc2.d ] || [ -d /etc/rc.d/rc2.d ]; }; then
    # busybox's init, OpenWrt's procd and OpenRC also have the first two, but no folders for SysV's runlevels.
    echo sysvinit
  fi
  tssh_field
  [ ! -f /etc/debian_version ] || dpkg --print-architecture
  tssh_field
  read -r t_line && printf '%s' "$t_line"
  tssh_field
  read -r t_line </etc/machine-id && printf '%s' "$t_line"
  tssh_field
  tssh_default_routes
}

# Prints the default routes, from ip, the kernel's tables or BSD's route. It sends no packet.
tssh_default_routes() {
  if ip -4 route show default; then
    echo IPv6
    ip -6 route show default
  elif [ -r /proc/net/route ]; then
    cat /proc/net/route /proc/net/if_inet6 /proc/net/ipv6_route
  elif [ "$t_kernel" != Linux ]; then
    route -n get default
    echo IPv6
    route -n get -inet6 default
  fi
}
