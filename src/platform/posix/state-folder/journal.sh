# shellcheck shell=sh disable=SC2034,SC2154,SC2016,SC2030,SC2031
# Runs operations, and keeps the journal from which a new shell resumes after a lost connection. Commands run
# detached through runner.sh, whose text the controller puts in t_runner. The files in $t_journal_dir:
#   begun                 the id of each operation that was started, one a line
#   temporary.PID         the path of the temporary file that a shell is writing
#   ID.about              the command's journal header, in JSON
#   ID.PID.script, .sh    the command's text, and its runner
#   ID.claim              exists once the command has been started
#   ID.out.*, .err.*      its output (see output.sh), and ".lost" if some of it could not be stored
#   ID.ended, .status     exists once it has ended; its exit status, written once its output is stored
#   ID.late, .survivors   exists if it ran past its timeout; the pids that could not be ended then

# Creates the journal's directory if it is missing.
tssh_open_journal() {
  [ -d "$t_journal_dir" ] || mkdir -- "$t_journal_dir"
}

# Arguments: id. Records that the operation begins, so that a new shell repeats none before it. On a full disk
# the id goes into the name of an empty file. The first newline ends a line that a full disk has cut short.
tssh_log_begun() {
  tssh_open_journal && printf '\n%s\n' "$1" >>"$t_journal_dir/begun" && return
  true >"$t_session.begun.$1" || return
  for t_file in "$t_session".begun.*; do
    [ "${t_file##*.}" -ge "$1" ] || rm -f -- "$t_file"
  done
} >/dev/null 2>&1

# Arguments: id [unlogged]. Runs tssh_op, which the request defines, and ends the part with its exit status. If an earlier
# operation of the request has failed, the part's word is "skipped" instead. An operation that cannot be logged
# fails, unless "unlogged" is given.
tssh_do() {
  if [ -n "$t_failed" ]; then
    tssh_mark skipped
    return
  fi
  { tssh_log_begun "$1" || [ -n "${2-}" ] || tssh_fail "Cannot write the journal in $t_state. Is the disk full?"; } &&
    tssh_op 2>&1
  t_status=$?
  [ "$t_status" = 0 ] || t_failed=1
  tssh_mark "$t_status"
}

# Arguments: path. Records a temporary file, so that it is removed if this shell is lost.
tssh_temporary() { printf '%s\n' "$1" >"$t_journal_dir/temporary.$$" || :; } 2>/dev/null

# Arguments: path new-hash old-hash. For a write that a lost shell may have finished: prints the new hash if the
# file already has it, and otherwise the old one.
tssh_expected_hash() {
  if [ -f "$1" ] && tssh_has_hash "$1" "$2"; then echo "$2"; else echo "$3"; fi
}

# Arguments: folder/key json. Records a pending reaction or a stamp. The file's name is what counts, so the record
# survives a disk too full for the JSON.
tssh_add_pending() {
  [ -d "$t_state/${1%/*}" ] || mkdir -- "$t_state/${1%/*}" || return
  true >>"$t_state/$1" || return
  printf '%s\n' "$2" 2>/dev/null >"$t_state/$1" || :
}

# Arguments: name line. Appends to a project's log. The first newline ends a line that a full disk has cut short.
tssh_log_project() {
  { [ -d "$t_state/projects" ] || mkdir -- "$t_state/projects"; } &&
    printf '\n%s\n' "$2" >>"$t_state/projects/$1.log" && return
  echo "Cannot write the project's record in $t_state. Is the disk full?"
  return 1
} 2>/dev/null

# Prints the assignments that a detached script needs at its start.
tssh_print_variables() {
  printf "t_kernel='%s' t_boot='%s' t_setsid='%s' t_session='../%s' t_shell='%s'\n" "$t_kernel" "$t_boot" "$t_setsid" "${t_session##*/}" $$
}

# Arguments: script argument... Runs a script of the journal so that it survives the end of the SSH connection,
# and prints "over" when it has ended. Under systemd it gets its own scope, because setsid does not leave sshd's
# cgroup. The fallback may start the script twice, so a second start must do nothing.
tssh_detach() {
  t_launch='sh "$@"'
  if [ -w /run/systemd/system ]; then t_launch='systemd-run --scope --quiet sh "$@" || sh "$@"'; fi
  # The second setsid forks. "&" would do that too, but would make the command ignore SIGINT and SIGQUIT.
  # shellcheck disable=SC2086
  cd -- "$t_journal_dir" && $t_setsid $t_setsid sh -c "$t_launch; echo over" detached "$@" </dev/null 2>/dev/null
}

# Arguments: id journal-header timeout-seconds may-kill launcher script. Starts a command, unless an earlier
# shell has, and waits for it. Fails only if it could not be started. tssh_report gives its result.
tssh_run() {
  t_id=$1 t_journal=$t_journal_dir/$1 t_may_kill=$4
  if [ ! -e "$t_journal.claim" ]; then
    tssh_write_journal "$@" || { tssh_move_journal && tssh_write_journal "$@"; } ||
      tssh_fail "Cannot write the journal in $t_state. Is the disk full?" || return
  fi
  {
    if [ -n "$t_live" ]; then tssh_tick 2>/dev/null </dev/null & fi
    if [ -e "$t_journal.claim" ]; then echo over; else tssh_detach "./$1.$$.sh" "$1" "$t_session"; fi
  } | tssh_await
  if [ ! -e "$t_journal.about" ]; then
    # The command has removed its journal, and probably the lock with it. End this shell. The controller then
    # reconnects, reports the outcome as unknown, and makes the state folder and takes the lock again.
    rm -f -- "$t_session.beat"
    exit 1
  fi
  [ -e "$t_journal.claim" ] || tssh_fail 'The command could not be started.'
}

# Takes the arguments of tssh_run, and writes the command's header, text and runner.
tssh_write_journal() {
  t_token=
  [ "$3" = 0 ] || tssh_new_token
  tssh_open_journal && printf '%s\n' "$2" >"$t_journal.about" &&
    printf '%s\n' ${t_token:+"export TSSH_COMMAND=$t_token"} "$6" >"$t_journal.$$.script" &&
    {
      tssh_print_variables &&
        printf 't_session=$2 t_token=%s limit=%s may_kill=%s live=%s\nset -- "$1" %s\n%s\n' \
          "$t_token" "$3" "$4" "$t_live" "$5" "$t_runner"
    } >"$t_journal.$$.sh"
} 2>/dev/null

# For a full disk: moves the journal to another file system and leaves a symlink, which needs no space. So
# "tssh run" can still free the disk. A session with the lock does not, because its revert timers need the folder.
tssh_move_journal() {
  [ ! -e "$t_session.held" ] && [ ! -L "$t_journal_dir" ] || return
  for t_place in /dev/shm /run "${TMPDIR:-/tmp}"; do
    t_moved=$(mktemp -d "$t_place/.tssh-journal-XXXXXXXX") || continue
    if echo "$t_id" >"$t_moved/begun" && { [ ! -d "$t_journal_dir" ] || cp -R -- "$t_journal_dir/." "$t_moved"; }; then
      rm -rf -- "$t_journal_dir" && ln -s -- "$t_moved" "$t_journal_dir" && return
    fi
    rm -rf -- "$t_moved"
  done
  return 1
} 2>/dev/null

# Arguments: message. Prints it and returns 1.
tssh_fail() {
  printf '%s\n' "$*"
  return 1
}

# Prints "tick" five times a second, which wakes tssh_await to send live output.
tssh_tick() { while sleep 0.2 && echo tick; do :; done; }

# Succeeds if there is nothing more to wait for: the command $t_id has a status, or its runner has died, or it
# has timed out and may not or cannot be killed.
tssh_command_is_over() {
  [ -s "$t_journal.status" ] || { [ -z "$t_may_kill" ] && [ -e "$t_journal.late" ]; } ||
    [ -e "$t_journal.survivors" ] || ! tssh_is_alive "$t_session~job~$t_id"
}

# Waits for the command $t_id, and sends its live output meanwhile. Reads the words of tssh_tick and the runner
# from standard input.
tssh_await() {
  t_ticks=0
  while read -r t_word && [ "$t_word" = tick ]; do
    t_ticks=$((t_ticks + 1))
    if { [ -e "$t_journal.claim" ] || [ "$t_ticks" -gt 600 ]; } && tssh_command_is_over; then break; fi
    tssh_follow
  done
  exec </dev/null
  until tssh_command_is_over; do
    tssh_follow
    tssh_short_sleep
  done
  tssh_follow
  tssh_await_shutdown
} 2>/dev/null

# If a shutdown has killed the command, its outcome is unknown and no further step may start. So delay the reply
# until the shutdown kills this shell too. The controller then reconnects and sees that the host has rebooted.
tssh_await_shutdown() {
  t_exit=
  read -r t_exit <"$t_journal.status"
  [ "${t_exit:-128}" -ge 128 ] && [ -d /run/systemd/system ] || return 0
  [ "$(systemctl is-system-running)" != stopping ] || sleep 120
}

# Sends the command's new output, past the offsets t_out and t_err. t_live is the most bytes to send at once, or
# "all", or empty for no live output.
tssh_follow() {
  [ -n "$t_live" ] || return 0
  tssh_relay out "$t_out"
  t_out=$t_sent
  tssh_relay err "$t_err"
  t_err=$t_sent
}

# Arguments: out|err offset. Sends that stream from the offset on, in parts with the word STREAM.ID.END. Sets
# t_sent to the new offset.
tssh_relay() {
  t_stream=$1 t_sent=$2
  set -- "$t_journal.$1".[0-9]*
  for t_segment; do
    shift
    [ -s "$t_segment" ] || continue
    t_first=$((${t_segment##*.} - 1000000000000000))
    if [ $# -gt 0 ]; then
      t_end=$((${1##*.} - 1000000000000000))
    else
      # wc may be missing for a moment, if the command is upgrading it.
      t_size=$(wc -c <"$t_segment") || return 0
      t_end=$((t_first + t_size))
    fi
    [ "$t_sent" -ge "$t_first" ] || t_sent=$t_first
    if [ "$t_live" != all ] && [ "$((t_end - t_sent))" -gt "$t_live" ]; then t_sent=$((t_end - t_live)); fi
    if [ "$t_sent" -lt "$t_end" ]; then
      tail -c "+$((t_sent - t_first + 1))" "$t_segment" | head -c "$((t_end - t_sent))"
      t_sent=$t_end
      tssh_mark "$t_stream.$t_id.$t_sent"
    fi
    # Keep the last 4 MiB that were sent. They may still be on their way if the connection is lost.
    [ "$((t_sent - t_end))" -lt 4194304 ] || rm -f -- "$t_segment"
  done
}

# Arguments: success-codes max-bytes. Prints four fields: the exit status, "late" and any surviving pids if it
# timed out, and the ends of stdout and stderr. Succeeds if the command ended in time with one of the codes, which
# may be "any".
tssh_report() {
  t_exit=
  [ ! -s "$t_journal.status" ] || read -r t_exit <"$t_journal.status"
  printf '%s' "$t_exit"
  tssh_field
  [ ! -e "$t_journal.late" ] || printf late
  [ ! -e "$t_journal.survivors" ] || printf ' %s' "$(cat "$t_journal.survivors")"
  tssh_field
  tssh_print_end "$2" "$t_journal.out" "$t_journal".out.[0-9]*
  tssh_field
  tssh_print_end "$2" "$t_journal.err" "$t_journal".err.[0-9]*
  [ ! -e "$t_journal.late" ] || return 1
  case " $1 " in ' any ' | *" $t_exit "*) [ -n "$t_exit" ] ;; *) return 1 ;; esac
}

# Arguments: max-bytes stream segment... Prints the end of a stream.
tssh_print_end() {
  [ ! -e "$2.lost" ] || echo '[cut: the state disk was full]'
  t_most=$1
  shift 2
  if [ $# -gt 1 ]; then cat -- "$@" | tail -c "$t_most"; elif [ -s "$1" ]; then tail -c "$t_most" "$1"; fi
} 2>/dev/null

# Arguments: id... Removes the text and output of commands whose results the controller has read, because they
# may hold secrets. The claim files stay, so the commands cannot run again.
tssh_remove_journals() {
  for t_id; do
    shift
    t_journal=$t_journal_dir/$t_id
    set -- "$@" "$t_journal.about" "$t_journal".*.s* "$t_journal".out.* "$t_journal".err.* "$t_session~job~$t_id"~*
  done
  rm -f -- "$@"
}
