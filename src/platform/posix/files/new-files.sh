# shellcheck shell=sh disable=SC2154,SC2034
# A fast path that creates several new files with the same directory, mode and owner, using one chown, chmod and
# mv for all. They are written in a private staging folder and moved out together. If anything goes wrong, none
# of them is left, and the request falls back to tssh_write for each.
# The request defines tssh_body_1, tssh_body_2 and so on, which print the contents, and tssh_before, which
# records the pending reactions and undo entries.

# Arguments: name... Succeeds if none of them exists in the directory $t_within.
tssh_all_absent() {
  for t_name; do
    if [ -e "$t_within/$t_name" ] || [ -L "$t_within/$t_name" ]; then return 1; fi
  done
}

# Arguments: first-id directory temporary-name mode owner name... Succeeds if it created all the files. Prints
# nothing.
tssh_add_files() {
  t_id=$1 t_within=$2 t_stage=./$3 t_mode=$4 t_owner=$5
  shift 5
  [ -z "$t_failed" ] && [ -O "$t_within" ] && tssh_all_absent "$@" || return
  tssh_open_journal && tssh_log_begun "$t_id" && tssh_temporary "${t_within%/}/${t_stage#./}" &&
    tssh_stage "$@"
} >/dev/null 2>&1

# Arguments: name... Does the work of tssh_add_files, whose variables it reads.
tssh_stage() (
  tssh_enter "$t_within"
  t_within=.
  # Give up if another user can write here, because they could swap the staging folder.
  [ -O . ] && [ "$(find . -prune ! -perm -020 ! -perm -002)" ] && mkdir -m 700 -- "$t_stage" || exit 1
  trap 'rmdir -- "$t_stage" || tssh_remove_tree "$t_stage"' EXIT
  trap 'exit 1' HUP INT PIPE TERM
  [ ! -g . ] || [ -g "$t_stage" ] || exit 1
  t_index=0 t_files=
  # On a file system that ignores case, two names may be one file. noclobber makes the second write fail.
  set -C
  for t_name; do
    t_index=$((t_index + 1))
    "tssh_body_$t_index" >"$t_stage/$t_name" || exit 1
    t_files="$t_files \"\$t_stage/\${$t_index}\""
  done
  set +C
  eval "{ [ -z \"\$t_owner\" ] || chown -- \"\$t_owner\" $t_files; } && chmod -- \"\$t_mode\" $t_files" &&
    tssh_all_absent "$@" && tssh_before || exit 1
  eval "mv -f -- $t_files ." && tssh_label -- "$@" && exit
  # mv failed part of the way, so remove the files that it did move. But if our shell or the staging folder is
  # gone, a new shell has resumed the session, and files with these names may be its work.
  tssh_start_time $$ && [ -d "$t_stage" ] || exit 1
  for t_name; do
    [ -e "$t_stage/$t_name" ] || rm -f -- "./$t_name"
  done
  exit 1
)

# Arguments: count. Prints that many parts with status 0, one for each file created.
tssh_all_done() {
  t_index=0 t_marks=
  while [ "$t_index" -lt "$1" ]; do
    t_index=$((t_index + 1)) t_marks="$t_marks $t_mark"
  done
  # shellcheck disable=SC2086
  printf '%s:0\n' $t_marks
}
