# shellcheck shell=sh disable=SC2034,SC2154,SC3067
# Finds and reads the state folder. Nothing here writes. read-snapshot.ts parses the records that it prints.

# Arguments: state-dir function. Calls the function with the state-dir. If that is empty, it tries the default
# locations in turn until the function succeeds.
tssh_each_place() {
  if [ -n "$1" ]; then
    "$2" "$1"
    return
  fi
  if [ "$t_uid" = 0 ]; then
    "$2" /var/lib/tssh
  else
    [ -d "${HOME-}" ] && "$2" "${XDG_STATE_HOME:-$HOME/.local/state}/tssh"
  fi >/dev/null 2>&1 || "$2" "${TMPDIR:-/tmp}/tssh-$t_uid"
}

# Arguments: path. Succeeds, and sets t_state, if it is a real directory that belongs to this user.
tssh_is_ours() { [ -d "$1" ] && [ ! -L "$1" ] && [ -O "$1" ] && t_state=$1; }

# Prints the boot id of macOS or FreeBSD. The boot time is the last resort, because it moves when the clock is set.
tssh_print_bsd_boot() { sysctl -n kern.bootsessionuuid || sysctl -nx kern.boot_id || TZ=UTC sysctl -n kern.boottime; }

# Arguments: session-name. Sets the session's variables, and prints three fields: the boot id, the state folder
# and its format. Fails if there is no folder, or its format is unknown.
tssh_select_session() {
  t_session=$t_state/sessions/$1 t_journal_dir=$t_state/sessions/$1.d t_shell=$$ t_format=''
  read -r t_boot </proc/sys/kernel/random/boot_id || t_boot=$(tssh_print_bsd_boot | tr -cd 0-9a-fA-F)
  [ -z "$t_state" ] || [ ! -s "$t_state/format" ] || read -r t_format <"$t_state/format"
  printf '%s' "$t_boot"
  tssh_field
  printf '%s' "$t_state"
  tssh_field
  printf '%s' "$t_format"
  tssh_field
  [ -n "$t_state" ] && { [ "$t_format" = 1 ] || [ ! -s "$t_state/format" ]; }
} 2>/dev/null

# Arguments: kind name file... Prints one field: a line with the kind and the name, then the first line of each
# file.
tssh_print_record() {
  printf '%s %s\n' "$1" "${2##*/}"
  shift 2
  for t_file; do
    t_line=
    read -r t_line <"$t_file"
    printf '%s\n' "$t_line"
  done
  tssh_field
} 2>/dev/null

# Prints a "hold" record and succeeds if the host is on hold.
tssh_print_hold() {
  [ -e "$t_state/hold" ] || return
  t_until=
  read -r t_until t_line <"$t_state/hold"
  case $t_until in '' | *[!0-9]*) t_until=0 ;; esac
  [ "$t_until" = 0 ] || [ "$t_until" -gt "$(date +%s)" ] || return
  tssh_print_record hold "$t_until" "$t_state/hold"
}

# Prints records for the pending reactions, the stamps, the projects' files, the lock's owner, and the stale
# sessions with their journals.
tssh_print_snapshot() {
  for t_pending in "$t_state"/owed/*; do
    [ ! -e "$t_pending" ] || tssh_print_record pending "$t_pending" "$t_pending"
  done
  for t_pending in "$t_state"/stamps/*; do
    [ ! -e "$t_pending" ] || tssh_print_record stamp "$t_pending" "$t_pending"
  done
  for t_file in "$t_state"/projects/*; do
    [ -e "$t_file" ] || continue
    printf 'project %s\n' "${t_file##*/}"
    [ ! -f "$t_file" ] || head -c "$t_project_bytes" "$t_file" 2>/dev/null
    tssh_field
  done
  for t_other in "$t_state"/sessions/*.beat; do
    t_other=${t_other%.beat}
    [ -e "$t_other.beat" ] || continue
    if tssh_is_alive "$t_other"; then
      [ "$t_other" = "$t_session" ] || [ ! -e "$t_other.held" ] || tssh_print_record owner "$t_other" "$t_other.want"
      continue
    fi
    tssh_print_record stale "$t_other" "$t_other.want"
    for t_header in "$t_other".d/*.about; do
      [ ! -e "$t_header" ] || tssh_print_record journal "$t_other" "$t_header" "${t_header%.about}.status"
    done
  done
}
