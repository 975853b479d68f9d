# shellcheck shell=sh disable=SC2154
# The part of runner.sh that stores a command's output. A stream is stored in segments named ID.STREAM.OFFSET, and
# old segments are removed, so that the space it takes is bounded. The offset starts at 10^15, which makes the
# names sort in order. The variable "keep" is how many bytes to keep before the newest segment.

# Arguments: out|err. Stores standard input in the background, and prints "closed" on descriptor 4 at its end.
start_storing() {
  exec 5<&0
  {
    trap '' HUP PIPE
    store "$id.$1"
    echo closed >&4
  } <&5 5<&- 3>&- >/dev/null &
}

# Arguments: ID.STREAM.
store() {
  offset=1000000000000000
  while [ ! -s "$id.status" ] && [ -e "$id.claim" ] && true >>"$1.$offset"; do
    # dd writes each read at once, and stops after 32 of them: at most 2 MiB.
    summary=$(dd bs=65536 count=32 2>&1 >>"$1.$offset")
    case $? in
      0)
        # "WHOLE+PARTIAL records in" may follow a warning. Fewer than 32 reads mean that the stream has ended.
        reads=${summary%% records in*}
        reads=${reads##*[!0-9+]}
        [ "$((${reads%+*} + ${reads#*+}))" = 32 ] || return
        size=$(wc -c <"$1.$offset")
        [ "$((size))" -ge 131072 ] || continue
        offset=$((offset + size))
        remove_old_segments "$1"
        ;;
      126 | 127)
        # dd is missing, perhaps only while the command upgrades it.
        IFS= read -r line || { printf '%s' "$line" >>"$1.$offset"; return; }
        printf '%s\n' "$line" >>"$1.$offset"
        ;;
      *)
        # The disk is full. Make room for the end of the output, and leave a gap in the offsets to show the loss.
        size=$(wc -c <"$1.$offset")
        offset=$((offset + size + 1))
        rm -f -- "$1".[0-9]*
        true >"$1.lost"
        ;;
    esac
  done
  # The command has ended and left a child, or the journal is gone. Go on reading, or SIGPIPE would kill the writer.
  [ -s "$id.status" ] || true >"$1.lost"
  cd / && echo closed >&4
  exec cat 4>&-
}

# Arguments: ID.STREAM. If the controller wants all of the output, the shell removes each segment once it is sent
# (see tssh_relay). So wait for that while a shell lives, which slows the command to the pace of its reader.
remove_old_segments() {
  older=
  for segment in "$1".[0-9]*; do
    [ "$((offset - ${segment##*.}))" -ge "$keep" ] || break
    while [ "$live" = all ] && [ -e "$older" ] && [ ! -e "$id.ended" ] && tssh_is_alive "$t_session~shell"; do
      tssh_short_sleep
    done
    [ ! -e "$older" ] || rm -f -- "$older"
    older=$segment
  done
}
