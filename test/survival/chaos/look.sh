# shellcheck shell=sh
# Arguments: another writer's line, then the paths to list. Prints what fleet.ts reads, with a tag on each line.
line=$1
shift
# The first of these fields is the pid, the third the state and the fourth the parent.
cat /proc/[0-9]*/stat 2>/dev/null | grep -E '\((sh|sleep|head)\) [^Z]' | grep -v -e "^$$ " -e ") . $$ " -e "^$PPID " |
  sed 's/^/process\t/'
# A repository's own files hold times, so they differ between equal clones.
find "$@" /etc/.tssh-* /etc/default/.tssh-* /etc/apt/sources.list.d/.tssh-* ! -name filler \
  -printf 'entry\t%p\t%y %m %U:%G %l\n' \( -name .git -prune -o -type f -exec md5sum {} + \) 2>/dev/null
grep -rlsF -e "$line" "$@" | sed 's/^/theirs\t/'
grep -r '' /srv/log | sed 's/^/log\t/'
for file in /var/lib/tssh/owed/* /var/lib/tssh/sessions/*; do
  [ ! -e "$file" ] || printf 'left\t%s\n' "$file"
done
grep -hs '' /var/lib/tssh/owed/* /var/lib/tssh/undo/*/log /var/lib/tssh/projects/* | sed 's/^/record\t/'
