#!/bin/sh
# Waits until stdin closes, which it does however the runner ends, and then removes folders or cgroups.
# Usage: remove-at-exit.sh folders|cgroups PATH...
kind=$1
shift
cat >/dev/null

remove() {
  case $kind in
    folders) rm -rf "$1" ;;
    cgroups) [ ! -d "$1" ] || find "$1" -depth -type d -exec rmdir {} + ;;
  esac
}

# The processes that were using them may take a moment to die.
for path; do
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    remove "$path" && break
    sleep 1
  done
done
