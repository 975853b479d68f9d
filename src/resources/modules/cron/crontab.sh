# shellcheck shell=sh disable=SC2154
# Reads and replaces a user's crontab, byte for byte. $owner is empty for the user who runs this.

list() { crontab ${owner:+-u "$owner"} -l; }

# Prints the crontab in hex, since it need not be UTF-8. The last line of stderr is crontab's exit status.
show() {
  { list; printf '\n%s' $? >&2; } | od -An -v -tx1
}

# Installs stdin as the crontab, but only if the current crontab still has the SHA-256 $1.
replace() {
  found=$(list 2>/dev/null </dev/null | if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi)
  [ "${found%% *}" = "$1" ] || exit 75
  crontab ${owner:+-u "$owner"} -
}
