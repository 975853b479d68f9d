# shellcheck shell=sh disable=SC2154,SC2016
# The probes that read files and accounts. They change nothing, and each handles many paths in one call.

# Arguments: test-operator function path... Calls the function once with the paths that pass the test, such as
# -f. Does nothing if none passes. It starts no process.
tssh_filter() {
  t_test=$1 t_call=$2 t_index=0 t_kept=
  shift 2
  # Building the list takes long for thousands of paths, and usually all of them pass.
  if tssh_all_pass "$@"; then
    "$t_call" "$@"
    return
  fi
  for t_path; do
    t_index=$((t_index + 1))
    if test "$t_test" "$t_path"; then t_kept="$t_kept \"\${$t_index}\""; fi
  done
  [ -z "$t_kept" ] || eval "$t_call $t_kept"
}

tssh_all_pass() { for t_path; do test "$t_test" "$t_path" || return; done; }

# Arguments: path... Prints an "E" field for each path that exists, an "L" field for each symlink's target, and
# a "C" field for each directory that cannot be entered. "/" is always included, so that the controller can tell
# a broken stat from missing files.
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

# Arguments: symlink... Prints an "L" field for each. GNU find reads them all in one process; other hosts run
# readlink for each.
tssh_targets() {
  [ $# -gt 1 ] && [ "$t_kernel" = Linux ] && find "$@" -prune -printf "L%p\\0%l$t_mark;" && return
  for t_path; do
    printf 'L%s\0' "$t_path"
    readlink -n -- "$t_path"
    tssh_field
  done
}

# Arguments: file... Prints their SHA-256 hashes in the format of sha256sum.
tssh_sha256() {
  if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

# Replaces this subshell with a program that prints "HASH  -" for standard input. That saves a process.
tssh_exec_sha256() {
  if command -v sha256sum >/dev/null; then exec sha256sum -; else exec shasum -a 256 -; fi
}

# Arguments: file hash.
tssh_has_hash() { [ "$(tssh_exec_sha256 <"$1")" = "$2  -" ]; }

# Arguments: path... Hashes those that are regular files. Reading a pipe or a device might never end.
tssh_hashes() { tssh_filter -f tssh_sha256 "$@" 2>/dev/null; }

# Arguments: path. Prints its hash as one field. For a name that sha256sum would escape or break across lines.
tssh_hash_alone() {
  [ -f "$1" ] && tssh_sha256 - <"$1"
  tssh_field
} 2>/dev/null

# Arguments: max-bytes path... Prints two fields for each path: its bytes, and the exit status of reading them.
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

# Arguments: piece-size "N PATH"... Prints one field for each: piece number N of that file, counted from 0.
tssh_pieces() {
  t_most=$1
  shift
  for t_piece; do
    [ -f "${t_piece#* }" ] && dd bs="$t_most" skip="${t_piece%% *}" count=1 <"${t_piece#* }"
    tssh_field
  done
} 2>/dev/null

# Arguments: max-bytes directory... Prints one field for each: the names below it, separated by NULs. The word
# "whole" follows if the list is complete.
tssh_below() {
  t_most=$1
  shift
  for t_path; do
    { [ ! -d "$t_path" ] || { cd -- "$t_path" && find . -xdev -print0; } && printf whole; } | head -c "$t_most"
    tssh_field
  done
} 2>/dev/null

# Arguments: passwd|group name... Prints their rows. getent also knows accounts from LDAP and the like. Its exit
# status 2 only means that a name was not found. Only glibc's takes "--", and only it goes on after such a name, so
# the others are asked for one name at a time.
tssh_accounts() {
  t_table=$1
  shift
  if command -v getent >/dev/null; then
    getent -- "$t_table" "$@" 2>/dev/null || [ $? = 2 ] || for t_name; do
      getent "$t_table" "$t_name" || [ $? = 2 ] || return
    done
  elif [ "$t_kernel" = Darwin ]; then
    for t_name; do tssh_macos_account "$t_table" "$t_name" || return; done
  else
    cat "/etc/$t_table"
  fi
} 2>&1

# Arguments: passwd|group name. Prints its row on macOS, where the files in /etc have only the system's accounts.
tssh_macos_account() {
  t_kind=group t_key=gid
  [ "$1" = group ] || t_kind=user t_key=uid
  case $2 in *[!0-9]*) t_key=name ;; esac
  t_record=$(dscacheutil -q "$t_kind" -a "$t_key" "$2") || return
  printf '%s\n' "$t_record" | awk -F ': ' -v OFS=: '!NF { exit } { f[$1] = $2 } END {
    sub(/ +$/, "", f["users"]); gsub(/ /, ",", f["users"])
    if ("uid" in f) print f["name"], "*", f["uid"], f["gid"], f["gecos"], f["dir"], f["shell"]
    else if ("gid" in f) print f["name"], "*", f["gid"], f["users"]
  }'
}

# Arguments: program argument... Runs a program that only reads. Prints three fields: stdout, stderr and exit
# status.
tssh_query() {
  # A Python program, such as ufw or semanage, translates by LANGUAGE even in the C locale.
  { t_errors=$(LANGUAGE='' "$@" 2>&1 >&3 3>&- </dev/null); } 3>&1
  t_status=$?
  tssh_field
  printf '%s' "$t_errors"
  tssh_field
  printf '%s' "$t_status"
  tssh_field
}
