# shellcheck shell=sh disable=SC2154,SC2016

# Calls $2 with those of the further arguments that pass the test $1, if any do. No forks, and linear.
tssh_filter() {
  t_test=$1 t_call=$2 t_index=0 t_kept=
  shift 2
  for t_path; do
    t_index=$((t_index + 1))
    if test "$t_test" "$t_path"; then t_kept="$t_kept \"\${$t_index}\""; fi
  done
  [ -z "$t_kept" ] || eval "$t_call $t_kept"
}

# One field for each path that exists, each link's target, and each directory that can't be entered.
# The root is always asked for, so that a stat that does not work is not taken for missing files.
tssh_entries() {
  if [ "$t_kernel" = Linux ]; then
    stat -c "E%f %s %u %g %d:%i %h %n$t_mark;" -- / "$@"
  else
    stat -f "E%Xp %z %u %g %d:%i %l %N$t_mark;" -- / "$@"
  fi
  tssh_filter -L tssh_targets "$@"
  for t_path; do
    if [ -d "$t_path" ] && [ ! -x "$t_path" ] && [ ! -L "$t_path" ]; then
      printf 'C%s' "$t_path"
      tssh_field
    fi
  done
} 2>/dev/null

# GNU find reads all the links with one process.
tssh_targets() {
  [ $# -gt 1 ] && find "$@" -prune -printf "L%p\\0%l$t_mark;" && return
  for t_path; do
    printf 'L%s\0' "$t_path"
    readlink -n -- "$t_path"
    tssh_field
  done
}

tssh_sha256() {
  if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

# Only regular files: a pipe or a device might never end.
tssh_hashes() { tssh_filter -f tssh_sha256 "$@" 2>/dev/null; }

# For a name that sha256sum might escape or break across lines.
tssh_hash_alone() {
  [ -f "$1" ] && tssh_sha256 - <"$1"
  tssh_field
} 2>/dev/null

# Two fields for each path: at most $1 bytes, and whether they could be read.
tssh_bytes() {
  t_most=$1
  shift
  for t_path; do
    [ -f "$t_path" ] && head -c "$t_most" <"$t_path"
    t_status=$?
    tssh_field
    printf '%s' "$t_status"
    tssh_field
  done
} 2>/dev/null

# One field for each "N PATH": the Nth $1 bytes of that file.
tssh_pieces() {
  t_most=$1
  shift
  for t_piece; do
    [ -f "${t_piece#* }" ] && dd bs="$t_most" skip="${t_piece%% *}" count=1 <"${t_piece#* }"
    tssh_field
  done
} 2>/dev/null

# One field for each directory: at most $1 bytes of the names below it, and a last word if that is all.
tssh_below() {
  t_most=$1
  shift
  for t_path; do
    { [ ! -d "$t_path" ] || { cd -- "$t_path" && find . -xdev -print0; } && printf whole; } | head -c "$t_most"
    tssh_field
  done
} 2>/dev/null

# $1 is passwd or group. getent also knows the accounts of LDAP and the like; 2 means that one is missing.
tssh_accounts() {
  t_table=$1
  shift
  if command -v getent >/dev/null; then
    getent -- "$t_table" "$@" || [ $? = 2 ]
  else
    cat "/etc/$t_table"
  fi
} 2>&1

# Three fields for a program that only reads: its output, its errors and its exit status.
tssh_query() {
  { t_errors=$("$@" 2>&1 >&3 3>&- </dev/null); } 3>&1
  t_status=$?
  tssh_field
  printf '%s' "$t_errors"
  tssh_field
  printf '%s' "$t_status"
  tssh_field
}
