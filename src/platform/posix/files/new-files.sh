# shellcheck shell=sh disable=SC2154,SC2034
# Creating several files of one directory, mode and owner with the forks of one. They are written in a private
# folder beside their destination, and moved out together. It is only an attempt: whatever stands in its way,
# it leaves none of them, and each is then written by itself. The request defines tssh_body_1 and so on, which
# print the contents, and tssh_before, with all that must be on the host first.

tssh_all_absent() {
  for t_name; do
    if [ -e "$t_within/$t_name" ] || [ -L "$t_within/$t_name" ]; then return 1; fi
  done
}

# first-id directory temporary-name mode owner name...
tssh_add_files() {
  t_id=$1 t_within=$2 t_stage=./$3 t_mode=$4 t_owner=$5
  shift 5
  [ -z "$t_failed" ] && [ -O "$t_within" ] && tssh_all_absent "$@" || return
  tssh_open_journal && echo "$t_id" >>"$t_journal_dir/begun" && tssh_temporary "${t_within%/}/${t_stage#./}" &&
    tssh_stage "$@"
} >/dev/null 2>&1

tssh_stage() (
  tssh_enter "$t_within"
  t_within=.
  # Whoever else may write here could swap the folder.
  [ -O . ] && [ "$(find . -prune ! -perm -020 ! -perm -002)" ] && mkdir -m 700 -- "$t_stage" || exit 1
  trap 'rm -rf -- "$t_stage"' EXIT
  trap 'exit 1' HUP INT PIPE TERM
  [ ! -g . ] || [ -g "$t_stage" ] || exit 1
  t_index=0 t_files=
  # Two names may be one file, where letter case does not count.
  set -C
  for t_name; do
    t_index=$((t_index + 1))
    "tssh_body_$t_index" >"$t_stage/$t_name" || exit 1
    t_files="$t_files \"\$t_stage/\${$t_index}\""
  done
  set +C
  eval "{ [ -z \"\$t_owner\" ] || chown -- \"\$t_owner\" $t_files; } && chmod -- \"\$t_mode\" $t_files" &&
    tssh_all_absent "$@" && tssh_before || exit 1
  eval "mv -f -- $t_files ." && exit
  # If the shell or the folder is gone, the files of these names may be another shell's work.
  tssh_start_time $$ && [ -d "$t_stage" ] || exit 1
  for t_name; do
    [ -e "$t_stage/$t_name" ] || rm -f -- "./$t_name"
  done
  exit 1
)

# count. The parts of a reply for so many operations that succeeded.
tssh_all_done() {
  t_index=0 t_marks=
  while [ "$t_index" -lt "$1" ]; do
    t_index=$((t_index + 1)) t_marks="$t_marks $t_mark"
  done
  # shellcheck disable=SC2086
  printf '%s:0\n' $t_marks
}
