# shellcheck shell=sh
# Prints the engine's name, and then all its things of one kind as a JSON array. Exits with 127 if there is no engine.
# Usage: list.sh container|image|network|volume [ENGINE]
kind=$1 engine=${2:-docker}
has() { command -v "$1" >/dev/null 2>&1; }

# The package podman-docker installs a `docker` that is podman.
if [ -z "$2" ] && has podman; then
  case $(docker --version 2>/dev/null) in Docker*) ;; *) engine=podman ;; esac
fi
has "$engine" || exit 127
echo "$engine"

case $kind in container | image) set -- --all ;; *) set -- ;; esac
set -f
# `inspect` fails if something was removed since it was listed, as a short-lived container may be.
for _ in 1 2 3; do
  ids=$("$engine" "$kind" ls --quiet "$@") || exit 1
  [ -n "$ids" ] || exec echo '[]'
  # shellcheck disable=SC2086 # A list of ids.
  if json=$("$engine" "$kind" inspect $ids); then
    printf '%s\n' "$json"
    exit
  fi
done
exit 1
