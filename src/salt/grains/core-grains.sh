# shellcheck shell=sh
# Prints what Salt's core grains need beyond the facts. Each line is a key, a space and a value, and keys may repeat.

# Prints the first line of file $2, if it can be read, under the key $1.
first_line() {
  line=
  [ -r "$2" ] && { IFS= read -r line <"$2" || [ -n "$line" ]; } && printf '%s %s\n' "$1" "$line"
}

{
  for name in bios_date bios_vendor bios_version board_name product_name product_serial product_uuid sys_vendor; do
    first_line "$name" "/sys/class/dmi/id/$name"
  done
  for device in /sys/class/net/*; do
    first_line "hwaddr ${device##*/}" "$device/address"
  done
  for device in /sys/block/*; do
    [ -e "$device/device" ] && first_line "disk ${device##*/}" "$device/queue/rotational"
  done
  first_line cmdline /proc/cmdline
  first_line enforce /sys/fs/selinux/enforce
  [ -d /sys/firmware/efi ] && echo 'efi yes'
  printf 'kernelversion %s\npath %s\nlang %s\nzone %s\n' "$(uname -v)" "$PATH" "${LANG-}" "$(date +%Z)"
  sed -n -e 's/^model name[^:]*:/cpu_model/p' -e 's/^flags[^:]*:/cpu_flags/p' -e 's/^Features[^:]*:/cpu_flags/p' -e '/^$/q' /proc/cpuinfo
  sed -n 's/^PRETTY_NAME=/description /p' /etc/os-release
  sed -n 's/^[a-z]/resolver &/p' /etc/resolv.conf
  ip -4 route show default | sed 's/^/route4 /'
  ip -6 route show default | sed 's/^/route6 /'
} 2>/dev/null
exit 0
