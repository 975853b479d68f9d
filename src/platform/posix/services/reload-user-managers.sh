# shellcheck shell=sh
# Makes the running user managers of systemd read their unit files again: all of them for root, and otherwise the
# user's own. A manager that is not running reads them when it starts.

if [ "$(id -u)" != 0 ]; then
  export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-/run/user/$(id -u)}"
  [ ! -S "$XDG_RUNTIME_DIR/systemd/private" ] || systemctl --user daemon-reload
  exit
fi
# Root cannot connect to another user's manager, but SIGHUP has the same effect.
for unit in $(systemctl list-units --plain --no-legend --state=running 'user@*.service' | cut -d ' ' -f 1); do
  systemctl kill --kill-who=main --signal=HUP -- "$unit" || ! systemctl is-active --quiet -- "$unit" || exit
done
