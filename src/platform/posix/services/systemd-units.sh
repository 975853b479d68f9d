# shellcheck shell=sh
# Reads what "systemctl show" of some units does not say by itself.

# Arguments: properties name... Prints the three fields of tssh_query for the units. A fourth describes the units that
# trigger them. If a unit was not found, a fifth has the Alias lines of the host's unit files, because an alias is
# linked only while its unit is enabled.
tssh_units() {
  t_properties=$1
  shift
  t_units=$(tssh_query systemctl show "--property=$t_properties" -- "$@")
  printf '%s' "$t_units"
  case $t_units in *TriggeredBy=[![:space:]]*)
    # shellcheck disable=SC2046 # A list of names, which hold no spaces or wildcards.
    systemctl show "--property=$t_properties" -- $(printf '%s\n' "$t_units" | sed -n 's/^TriggeredBy=//p' | tr -d '"' | sed 's/\\\\/\\/g')
    ;;
  esac 2>/dev/null
  tssh_field
  case $t_units in *LoadState=not-found*)
    grep -H '^Alias=' /etc/systemd/system/*.service /usr/local/lib/systemd/system/*.service \
      /usr/lib/systemd/system/*.service /lib/systemd/system/*.service
    ;;
  esac 2>/dev/null
  tssh_field
}
