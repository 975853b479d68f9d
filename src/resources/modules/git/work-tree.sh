# shellcheck shell=sh disable=SC2154,SC2016
# Inspects the work tree in $target, or updates it to a revision. Options are variables, and empty means false.

die() {
  printf '%s\n' "$*" >&2
  exit 1
}

# Runs a git command that contacts the remote. The credential helper reads the password from the environment, so that
# it does not show in the process list. With $https_site, no other server is given it.
talk() {
  [ -z "$https_user$https_pass" ] || set -- -c credential.helper= \
    -c "credential.${https_site:+$https_site.}"'helper=!f() { printf "username=%s\npassword=%s\n" "$https_user" "$https_pass"; }; f' "$@"
  git -c http.lowSpeedLimit=1 -c http.lowSpeedTime=60 "$@"
}

offered() { talk ls-remote --symref -- "$url" "$@"; }

# Prints "absent", "empty" or "foreign", or else "repository" and a line each for commit, branch, URL, whether a
# tracked file is changed, and whether a submodule is behind.
look() {
  [ -e "$target" ] || { echo absent && return; }
  cd -- "$target" || exit
  if [ ! -e .git ]; then
    if [ -z "$(ls -A)" ]; then echo empty; else echo foreign; fi
    return
  fi
  edits=$(git --no-optional-locks status --porcelain --untracked-files=no --ignore-submodules) || exit
  behind=
  [ -z "$submodules" ] || behind=$(git submodule status --recursive | grep '^[-+]')
  printf '%s\n' repository "$(git rev-parse -q --verify HEAD)" "$(git symbolic-ref -q HEAD)" \
    "$(git config --get "remote.$remote.url")" "${edits:+yes}" "${behind:+yes}" end
}

# Prints the last commit of $1 that came from no remote, and so exists only here.
own_commit() { git rev-list -n 1 --ignore-missing "$1" --not --remotes --tags --glob='refs/tssh/*' --; }

# Fetches the refspecs in $@, checks out $fetched, and prints that commit.
update() {
  set -e
  mkdir -p -- "$target"
  cd -- "$target"
  if [ ! -e .git ]; then
    [ -z "$force_clone" ] || find . -mindepth 1 -maxdepth 1 -exec rm -rf -- {} +
    git init -q
  fi
  git config --get "remote.$remote.url" >/dev/null || git remote add -- "$remote" "$url"
  git config "remote.$remote.url" "$url"

  # Find the local commits that the checkout could lose: the tip of the branch that moves, and a detached HEAD.
  at_risk=
  [ -z "$branch" ] || at_risk=$(own_commit "refs/heads/$branch")
  git symbolic-ref -q HEAD >/dev/null || at_risk="$at_risk $(own_commit HEAD)"

  if ! said=$(talk fetch ${depth:+--depth "$depth"} ${no_tags:+--no-tags} -- "$remote" "$@" 2>&1); then
    case $said in *non-fast-forward*) said="$said
The remote's history was rewritten. To follow it, set \"force_fetch: true\"." ;; esac
    die "$said"
  fi
  commit=$(git rev-parse -q --verify "$fetched^{commit}") || die "The remote has no branch, tag or commit $fetched."
  for own in $at_risk; do
    [ -n "$force_reset" ] || git merge-base --is-ancestor "$own" "$commit" ||
      die "$target has commits that the remote lacks, up to $own. To drop them, set \"force_reset: true\"."
  done

  if [ -z "$branch" ]; then
    git checkout -q ${discard:+-f} --detach "$commit"
  else
    git checkout -q ${discard:+-f} -B "$branch" "$commit"
  fi
  if [ -n "$branch" ] && [ -n "$upstream" ]; then
    git config "branch.$branch.remote" "$remote"
    git config "branch.$branch.merge" "$upstream"
  fi
  git update-ref refs/tssh/deployed "$commit"
  if [ -n "$submodules" ]; then
    git submodule -q sync --recursive
    talk submodule -q update --init --recursive
  fi
  echo "$commit"
}
