# shellcheck shell=sh
# dnf 5 refuses to disable a repository that the host does not have, which dnf 4 ignores.

# Arguments: those of dnf. Runs it without the absent repositories of --disablerepo.
dnf() (
  command -v dnf5 >/dev/null || exec dnf "$@"
  set -f
  IFS=', '
  for t_word; do
    shift
    case $t_word in
      --disablerepo=*)
        for t_repository in ${t_word#*=}; do
          [ -z "$(command dnf -q repolist --all "$t_repository" | sed 1d)" ] || set -- "$@" "--disablerepo=$t_repository"
        done
        ;;
      *) set -- "$@" "$t_word" ;;
    esac
  done
  exec dnf "$@"
)
