# shellcheck shell=sh disable=SC2154
# A user's crontab, byte for byte. $owner is empty for the login's own.

list() { crontab ${owner:+-u "$owner"} -l; }

# In hex, since it need not be UTF-8. The last line of the errors is crontab's exit status.
show() {
  { list; printf '\n%s' $? >&2; } | od -An -v -tx1
}

# Installs standard input, unless the crontab no longer has the hash $1.
replace() {
  found=$(list 2>/dev/null </dev/null | if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi)
  [ "${found%% *}" = "$1" ] || exit 75
  crontab ${owner:+-u "$owner"} -
}
