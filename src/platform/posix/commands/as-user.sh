# shellcheck shell=sh
# Replaces itself with a shell that runs as another user, using the first suitable tool that the host has.
# Arguments: user shell current-uid kernel. Exits with 126 if there is no such tool.
user=$1 shell=$2
# Arguments: program. Succeeds if it is on the path.
has() { command -v "$1" >/dev/null; }

if [ "$3" != 0 ]; then
  has sudo && exec sudo -n -H -u "$user" -- "$shell"
  has doas && exec doas -n -u "$user" -- "$shell"
  echo "Cannot run as $user: this login is not root, and the host has neither sudo nor doas." >&2
  exit 126
fi

# BSD's su has no option that names a shell. With -m it starts root's, which may be csh, and keeps the variables.
if [ "$4" != Linux ]; then
  row=$(getent passwd "$user" 2>/dev/null || id -P -- "$user") || exit 126
  row=${row%:*}
  export USER="$user" LOGNAME="$user" SHELL="$shell" HOME="${row##*:}"
  # shellcheck disable=SC2016
  exec su -f -m -- "$user" -c 'exec "$SHELL"'
fi

# With -s, su also works for accounts whose own shell is nologin.
has su && exec su -s "$shell" -- "$user"
has runuser && exec runuser -s "$shell" -- "$user"
has sudo && exec sudo -n -H -u "$user" -- "$shell"

# The remaining tools change only the ids, so set the user's variables here.
export USER="$user" LOGNAME="$user" SHELL="$shell" HOME=/
while IFS=: read -r name _ _ _ _ home _; do
  [ "$name" != "$user" ] || HOME=$home
done </etc/passwd
if setpriv --help 2>&1 | grep -q reuid; then
  exec setpriv --reuid "$user" --regid "$(id -g -- "$user")" --init-groups -- "$shell"
fi
has start-stop-daemon && exec start-stop-daemon -S -p /nonexistent/tssh.pid -c "$user" -x "$(command -v "$shell")"
echo "Cannot run as $user: the host has none of su, runuser, sudo, setpriv and start-stop-daemon." >&2
exit 126
