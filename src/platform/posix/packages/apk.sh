# shellcheck shell=sh disable=SC2154
# What apk has no single command for. apk keeps what was asked for in /etc/apk/world, as lines such as "curl",
# "curl@edge" or "curl=8.5.0-r0". "apk add" replaces a package's line, and a line with a version is a package hold.

# Arguments: those of apk. The age keeps apk from refreshing its lists by itself, which tssh decides.
apk() { command apk --no-progress --cache-max-age 5000000 --wait "$t_lock_timeout" "$@" </dev/null; }

# Arguments: name. Prints it with the repository tag that its line in the world has, if any.
tssh_tagged() {
  awk -F '[@<>=~]' -v name="$1" '$1 == name "" && /@/ { tag = "@" $2 } END { print name tag }' /etc/apk/world
}

# Arguments: name. Prints the installed version, if any.
tssh_installed_version() {
  awk -v name="P:$1" '/^P:/ { mine = ($0 == name) } mine && /^V:/ { print substr($0, 3) }' /lib/apk/db/installed
}

# Arguments: name... Pins each to its installed version, and forbids one that is not installed.
apk_hold() {
  for t_name; do
    t_version=$(tssh_installed_version "$t_name")
    shift
    if [ -n "$t_version" ]; then set -- "$@" "$(tssh_tagged "$t_name")=$t_version"; else set -- "$@" "!$t_name"; fi
  done
  apk add -- "$@"
}

# Arguments: name... Takes the version off each one's line in the world, which moves no package.
apk_unhold() {
  for t_name; do
    if grep -qxF -- "!$t_name" /etc/apk/world; then
      apk del -- "$t_name"
    else
      apk add -- "$(tssh_tagged "$t_name")"
    fi || return
  done
}

# Arguments: name... Adds to the world the dependencies that apk would otherwise remove along with these.
apk_keep_dependencies() {
  t_plan=$(apk del --simulate -- "$@") || return
  t_named=" $* "
  set --
  for t_name in $(printf '%s\n' "$t_plan" | sed -n 's/^([0-9/ ]*) Purging \([^ @]*\).*/\1/p'); do
    case $t_named in *" $t_name "*) ;; *) set -- "$@" "$t_name" ;; esac
  done
  [ $# = 0 ] || apk add -- "$@"
}

# Refreshes the lists. apk's own exit status is the number of repositories that failed, and this one's is 1.
apk_update() { command apk --no-progress --wait "$t_lock_timeout" update </dev/null || return 1; }
