# shellcheck shell=sh disable=SC2154
# Has systemd judge a unit that is not installed yet, in a temporary folder. The texts are variables, so that they
# are in no argument list: unit_text, and for a drop-in also dropin_text.
# Arguments: --system|--user unit [path-of-the-drop-in]

folder=$(mktemp -d "${TMPDIR:-/tmp}/.tssh-XXXXXXXX") || exit 126
trap 'rm -rf -- "$folder"' EXIT
cd -- "$folder" || exit 126
printf '%s' "$unit_text" >"$2" || exit 126
[ -z "${3-}" ] || { mkdir -- "$2.d" && printf '%s' "$dropin_text" >"$3"; } || exit 126
unset unit_text dropin_text
XDG_RUNTIME_DIR=$folder SYSTEMD_LOG_TARGET=console SYSTEMD_COLORS=0 systemd-analyze "$1" --man=no verify "./$2" 2>&1
