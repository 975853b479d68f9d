# shellcheck shell=sh disable=SC2154,SC2030,SC2031
# Writes a file: first to a temporary file beside it, which is verified and then renamed into place. The request
# defines tssh_body, which prints the content. Exit status 75 means "stale": the file, or its source on the
# host, has changed since the controller read it.

# Arguments: size. Asks the controller for an upload, and copies that many bytes from standard input. It reads
# them all even if writing fails, because the shell would run any that were left as commands.
tssh_receive() {
  t_origin=stream
  tssh_mark send >&5
  { head -c "$1" || kill -9 $$; } | { cat || { cat >/dev/null && false; }; }
}

# Arguments: path. Prints a file of the host, or exits with 75 if it cannot be read.
tssh_copy() {
  t_origin=host
  [ -f "$1" ] && [ -r "$1" ] || exit 75
  cat <"$1"
}

# Arguments: name size mode owner. Copies $t_pinned over the file in place, so that hard links and bind mounts
# see the new content. It extends the file first, so a full disk leaves the old bytes intact.
tssh_overwrite() {
  # Ignore signals from here on, or the file could end up half old and half new.
  trap '' HUP INT PIPE TERM
  exec 6<"$t_pinned" 7<"$t_pinned"
  command exec 4<>"./$1" || exit 1
  tssh_pin "./$1"
  t_old_size=$(($(wc -c <"$t_pinned")))
  if [ "$2" -gt "$t_old_size" ] && ! tail -c "+$((t_old_size + 1))" <&6 >>"$t_pinned"; then
    dd if=/dev/null of="$t_pinned" bs=1 seek="$t_old_size" 2>/dev/null
    exit 1
  fi
  cat <&7 >&4 && dd if=/dev/null of="$t_pinned" bs=1 seek="$2" 2>/dev/null || exit 1
  # A user who may write to a file need not own it, so this may fail. The check after the step reports a wrong
  # mode or owner.
  tssh_own "$t_pinned" "$3" "$4" 2>/dev/null || :
}

# Arguments: path hash mode owner. Succeeds if it is a file that has all three.
tssh_is_written() { tssh_is "$1" "$2" && tssh_has_attributes "$1" "$3" "$4"; }

# Arguments: name based-on hash mode owner. Exits unless the file is as the controller read it: with 0 if it is
# already what the write would make it, as when this machine has two inventory names, and otherwise with 75.
tssh_expect_old() {
  tssh_is "./$1" "$2" && return
  tssh_is_written "./$1" "$3" "$4" "$5" || exit 75
  exit 0
}

# Arguments: directory name temporary-name size hash mode owner in-place based-on [check timeout script].
# based-on is for tssh_is, and the last three are the call that runs the step's check_cmd. Prints why it failed.
tssh_write() (
  tssh_enter "$1"
  t_temporary=./$3 t_in_place=$8 t_origin=request
  if [ ! -w . ]; then
    [ -w "./$2" ] || tssh_die "Cannot write in $1: permission is denied, or the file system is read-only."
    t_temporary=$t_journal_dir/$3 t_in_place=1
  fi
  trap '[ ! -e "$t_temporary" ] || rm -f -- "$t_temporary"' EXIT
  trap 'exit 1' HUP INT PIPE TERM
  set -C
  command exec 4>"$t_temporary" || exit 1
  set +C
  tssh_pin "$t_temporary"
  if ! tssh_body 5>&1 >&4 2>/dev/null; then
    # The shell's printf does not say why a write failed. Repeat the failure with cat, which does.
    head -c 65536 /dev/zero 2>/dev/null | cat >&4 || exit 1
    tssh_die 'The content could not be written. Is the disk full?'
  fi
  # A new file whose content came inside the request replaces nothing, so skip the hash and its processes.
  if [ "$t_origin$t_in_place${10-}" = request ] && [ ! -e "./$2" ] && [ ! -L "./$2" ]; then
    tssh_own "$t_pinned" "$6" "$7" || exit 1
    tssh_expect_old "$2" "$9" "$5" "$6" "$7"
    tssh_move "$t_temporary" "./$2" || exit 1
    tssh_label "./$2"
    exit 0
  fi
  if ! tssh_has_hash "$t_pinned" "$5"; then
    [ "$t_origin" != host ] || exit 75
    tssh_die 'The content did not arrive whole.'
  fi

  if [ -n "${10-}" ]; then
    case $t_temporary in /*) TSSH_FILE=$t_temporary ;; *) TSSH_FILE=${1%/}/$3 ;; esac
    export TSSH_FILE
    "${10}" "${11}" "${12}" 4>&- || exit 1
  fi

  if [ -z "$t_in_place" ] && { ! tssh_is "./$2" file || tssh_prepare_acl "./$2" "$t_temporary"; }; then
    # Carry over ACLs, SELinux labels and other attributes that the step does not mention.
    t_kept=
    if tssh_is "./$2" file && tssh_keep_attributes "./$2" "$t_temporary"; then
      t_kept=1
      sync -- "$t_pinned"
    fi 2>/dev/null
    if tssh_own "$t_pinned" "$6" "$7"; then
      tssh_expect_old "$2" "$9" "$5" "$6" "$7"
      if tssh_move "$t_temporary" "./$2"; then
        [ -n "$t_kept" ] || tssh_label "./$2"
        exit 0
      fi
    fi
    # The rename failed: the file is a bind mount, or we are not root and cannot give a new file its owner. Fall
    # back to overwriting it in place, unless a new shell has removed the temporary file and taken over.
    [ -e "$t_temporary" ] && [ -f "./$2" ] && [ -w "./$2" ] || exit 1
  fi
  tssh_expect_old "$2" "$9" "$5" "$6" "$7"
  tssh_overwrite "$2" "$4" "$6" "$7"
)
