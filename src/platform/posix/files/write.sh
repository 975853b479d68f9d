# shellcheck shell=sh disable=SC2154,SC2030,SC2031
# Writing a file: beside its destination, verified, then renamed. The request defines tssh_body, which
# prints the content.

# Copies $1 bytes of the request stream. Whatever goes wrong, none of them may be left for the shell to run.
tssh_receive() {
  t_origin=stream
  tssh_mark send >&5
  { head -c "$1" || kill -9 $$; } | { cat || { cat >/dev/null && false; }; }
}

# Prints a file of the host.
tssh_copy() {
  t_origin=host
  [ -f "$1" ] && [ -r "$1" ] || exit 75
  cat <"$1"
}

# Keeps the inode, for hard links and bind mounts. The file grows first, so a full disk leaves the old bytes.
tssh_overwrite() {
  # Once begun it must end, or the file would be neither old nor new.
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
  # Someone who may write to a file need not own it: the check afterwards judges mode and owner.
  tssh_own "$t_pinned" "$3" "$4" 2>/dev/null || :
}

# Ends with the status for "stale" unless the file $1 has the hash $2, or is absent if that is "none".
tssh_expect() {
  case $2 in
    '') ;;
    none) if [ -e "$1" ] || [ -L "$1" ]; then exit 75; fi ;;
    *) [ -f "$1" ] && [ "$(tssh_sha256 - <"$1")" = "$2  -" ] || exit 75 ;;
  esac
}

# directory name temporary-name size hash mode owner in-place based-on check-script limit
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
    # A shell's own printf does not say why it failed, so cat is made to fail the same way.
    head -c 65536 /dev/zero 2>/dev/null | cat >&4 || exit 1
    tssh_die 'The content could not be written. Is the disk full?'
  fi
  # A new file that came in the request puts no old bytes at risk, so it is spared most forks.
  if [ "$t_origin$t_in_place${10}" = request ] && [ ! -e "./$2" ] && [ ! -L "./$2" ]; then
    tssh_own "$t_pinned" "$6" "$7" || exit 1
    tssh_expect "./$2" "$9"
    tssh_move "$t_temporary" "./$2" || exit 1
    exit 0
  fi
  if [ "$(tssh_sha256 - <"$t_pinned")" != "$5  -" ]; then
    [ "$t_origin" != host ] || exit 75
    tssh_die 'The content did not arrive whole.'
  fi

  if [ -n "${10}" ]; then
    case $t_temporary in /*) TSSH_FILE=$t_temporary ;; *) TSSH_FILE=${1%/}/$3 ;; esac
    export TSSH_FILE
    t_output=$(tssh_try "${11}" sh "${10}" 2>&1 4>&-) || {
      printf 'check_cmd rejected the new content (exit %s):\n' $?
      printf '%s\n' "$t_output" | tail -n 20
      exit 1
    }
  fi

  if [ -z "$t_in_place" ]; then
    # ACLs, labels and other attributes that the state does not mention. Only GNU cp can carry them over.
    if [ -f "./$2" ] && [ ! -L "./$2" ]; then
      cp --attributes-only --preserve=all --no-preserve=timestamps -- "./$2" "$t_pinned" && sync -- "$t_pinned"
    fi 2>/dev/null
    if t_error=$(tssh_own "$t_pinned" "$6" "$7" 2>&1); then
      tssh_expect "./$2" "$9"
      t_error=$(tssh_move "$t_temporary" "./$2" 2>&1) && exit
    fi
    # A bind mount can't be renamed over, and only root can give a new file to someone else.
    if [ ! -f "./$2" ] || [ ! -w "./$2" ]; then tssh_die "$t_error"; fi
  fi
  tssh_expect "./$2" "$9"
  tssh_overwrite "$2" "$4" "$6" "$7"
)
