# shellcheck shell=sh disable=SC2154,SC2016
# Inspects the work tree in $target, or updates it to a revision. Options are variables, and empty means false.
# A checkout also has the functions of remove.sh.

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
# tracked file is changed, whether a submodule is behind, and whether a checkout failed half way.
look() {
  [ -e "$target" ] || { echo absent && return; }
  cd -- "$target" || exit
  if [ ! -e .git ]; then
    if [ -z "$(ls -A)" ]; then echo empty; else echo foreign; fi
    return
  fi
  edits=$(git --no-optional-locks status --porcelain --untracked-files=no --ignore-submodules) || exit
  behind='' unfinished=''
  [ ! -e "$(git rev-parse --git-dir)/tssh-unfinished" ] || unfinished=yes
  [ -z "$submodules" ] || behind=$(git submodule status --recursive | grep '^[-+]')
  printf '%s\n' repository "$(git rev-parse -q --verify HEAD)" "$(git symbolic-ref -q HEAD)" \
    "$(git config --get "remote.$remote.url")" "${edits:+yes}" "${behind:+yes}" "$unfinished" end
}

# Prints the last commit of $1 that came from no remote, and so exists only here.
own_commit() { git rev-list -n 1 --ignore-missing "$1" --not --remotes --tags --glob='refs/tssh/*' --; }

# Prints a line "OBJECT NAME" for each ref below $1, with the name relative to that.
refs_in() { git for-each-ref --format='%(objectname) %(refname)' "$1" | sed "s, $1/, ,"; }

drop_fetched_tags() { git for-each-ref --format='delete %(refname)' refs/tssh/tags | git update-ref --stdin; }

# Makes tags of what was fetched into refs/tssh/tags. A local tag moves only if another ref holds its commit.
adopt_tags() {
  tags=$({ refs_in refs/tags && echo && refs_in refs/tssh/tags; } | awk '
    !NF { fetched = 1; next }
    !fetched { old[$2] = $1; next }
    old[$2] != $1 { print ($2 in old ? "move" : "create"), $2, $1 }')
  printf '%s\n' "$tags" | while read -r verb name object; do
    [ "$verb" = move ] || continue
    [ -n "$force_fetch$force_reset" ] || [ -z "$(git rev-list -n 1 "refs/tags/$name" --not --remotes \
      --glob='refs/tssh/*' --exclude="$name" --tags ${branch:+--exclude="$branch"} --branches --)" ] ||
      die "The remote's tag $name would replace the one in $target, which alone holds the commit $(git rev-parse "refs/tags/$name^{commit}"). Rename the local tag, or set \"force_fetch: true\" to drop it."
    git update-ref "refs/tags/$name" "$object"
  done
  printf '%s\n' "$tags" | sed -n 's,^create ,create refs/tags/,p' | git update-ref --stdin
  drop_fetched_tags
}

snapshot() { git rev-parse -q --verify HEAD || :; git --no-optional-locks status --porcelain --ignore-submodules; }

# Arguments: commit, and a mount point relative to the work tree. Succeeds if checking out that commit would remove
# something in the mount: a tracked file that the commit lacks, or a directory where the commit has a file.
removes_from() (
  export GIT_LITERAL_PATHSPECS=1
  [ -z "$(git diff-index --cached --name-only --diff-filter=A "$1" -- "$2")" ] || exit 0
  above=$2
  while [ -d "$above" ]; do
    [ "$(git cat-file -t "$1:$above" 2>/dev/null)" != blob ] || exit 0
    case $above in */*) above=${above%/*} ;; *) break ;; esac
  done
  [ -n "$(git ls-tree -r -z "$1" -- "$2" | xargs -0 sh -c 'for row; do file=${row#*	}
    case $row in 160000*) ;; *) [ -L "$file" ] || [ ! -d "$file" ] || echo yes ;; esac; done' sh)" ]
)

# Arguments: commit. git knows nothing of mounts, so this fails before a checkout that would remove across one.
spare_mounts() {
  top=$(pwd -P)
  crossed=$(tssh_mount_table | while IFS= read -r point; do
    case $point in "/$top"/?*/) point=${point#"/$top/"} ;; *) continue ;; esac
    if removes_from "$1" "${point%/}"; then printf '%s\n' "$top/${point%/}" && break; fi
  done)
  [ -z "$crossed" ] || die "$crossed is a mount point, and the checkout would remove files in it. Unmount it first."
}

# Arguments: commit, then options of git checkout. git may move HEAD though it could not write all files, as on a
# full disk. The file tssh-unfinished then names the commit, and its time is that of the failure.
check_out() {
  wanted=$1 before=$(snapshot)
  shift
  spare_mounts "$wanted"
  echo "$wanted" >"$git_dir/tssh-checkout" || die "Cannot write in $target. Is the disk full?"
  if git checkout -q --no-overwrite-ignore "$@" "$wanted"; then
    rm -f -- "$git_dir/tssh-checkout" "$git_dir/tssh-unfinished"
    return
  fi
  if [ -e "$git_dir/tssh-unfinished" ] || [ "$(snapshot)" != "$before" ]; then
    mv -f -- "$git_dir/tssh-checkout" "$git_dir/tssh-unfinished" && touch -- "$git_dir/tssh-unfinished"
    die 'The checkout failed half way. The next run finishes it.'
  fi
  rm -f -- "$git_dir/tssh-checkout"
  die 'Nothing was checked out. To overwrite files that are in the way, set "force_checkout: true".'
}

# Finishes a checkout that failed half way, unless one of its files has been edited since.
finish_checkout() {
  read -r unfinished <"$git_dir/tssh-unfinished"
  newer=$(git ls-files -z --with-tree="$unfinished" | xargs -0 sh -c \
    'for file; do [ -d "$file" ] || [ ! "$file" -nt "$0" ] || echo "$file"; done' "$git_dir/tssh-unfinished")
  [ -z "$newer" ] || die "A checkout in $target failed half way, and these files were edited since:
$newer
To drop the edits, set \"force_checkout: true\"."
  check_out "$unfinished" -f --detach
}

has_branch() { git -C "$target" show-ref -q --verify "refs/heads/$branch"; }

# Checks out the local branch $branch as it is.
switch_branch() {
  cd -- "$target" || exit
  git symbolic-ref -q HEAD >/dev/null || [ -z "$(git rev-list -n 1 HEAD --not --branches --remotes --tags --)" ] ||
    die "$target has commits that are on no branch. Put them on one first."
  spare_mounts "refs/heads/$branch"
  git checkout -q --no-overwrite-ignore "$branch" --
}

# Fetches the refspecs in $@, checks out $fetched, and prints that commit.
update() {
  set -e
  mkdir -p -- "$target"
  cd -- "$target"
  if [ ! -e .git ]; then
    if [ -n "$force_clone" ]; then
      tssh_refuse_mounts . inside >&2
      for entry in ./* ./.[!.]* ./..?*; do tssh_remove_tree "$entry" >&2; done
    fi
    [ -z "$(ls -A)" ] || die "$target holds files but no repository."
    # Half a repository would stop every later run.
    git init -q || { tssh_remove_tree .git >&2 && exit 1; }
  fi
  git_dir=$(git rev-parse --git-dir)
  git config --get "remote.$remote.url" >/dev/null || git remote add -- "$remote" "$url"
  git config "remote.$remote.url" "$url"

  # Find the local commits that the checkout could lose: the tip of the branch that moves, and a detached HEAD.
  at_risk=
  [ -z "$branch" ] || at_risk=$(own_commit "refs/heads/$branch")
  git symbolic-ref -q HEAD >/dev/null || at_risk="$at_risk $(own_commit HEAD)"

  drop_fetched_tags
  if ! said=$(talk fetch ${depth:+--depth "$depth"} --no-tags -- "$remote" "$@" 2>&1); then
    case $said in *non-fast-forward*) said="$said
The remote's history was rewritten. To follow it, set \"force_fetch: true\"." ;; esac
    die "$said"
  fi
  adopt_tags
  commit=$(git rev-parse -q --verify "$fetched^{commit}") || die "The remote has no branch, tag or commit $fetched."
  for own in $at_risk; do
    [ -n "$force_reset" ] || git merge-base --is-ancestor "$own" "$commit" ||
      die "$target has commits that the remote lacks, up to $own. To drop them, set \"force_reset: true\"."
  done

  [ -n "$discard" ] || [ ! -e "$git_dir/tssh-unfinished" ] || finish_checkout
  if [ -z "$branch" ]; then
    check_out "$commit" ${discard:+-f} --detach
  else
    check_out "$commit" ${discard:+-f} -B "$branch"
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
