# shellcheck shell=sh disable=SC2154
# Requests a URL until the response is as wanted, or $wait_for seconds have passed. Prints the last status and what
# was wrong. The request comes on stdin as a curl configuration, so that its secrets are not in the process list.

request=$(cat)
folder=$(mktemp -d "${TMPDIR:-/tmp}/.tssh-XXXXXXXX") || exit
trap 'rm -rf -- "$folder"' EXIT
trap 'exit 143' HUP INT TERM
: >"$folder/body"
# grep reads the pattern from a file, since it may be a secret too.
printf '%s\n' "$match" >"$folder/match"

if [ "$syntax" = -P ] && ! echo x | grep -qP x 2>/dev/null; then
  case $match in *\\[A-Za-z]* | *'(?'*) echo 'The grep of this host lacks -P, which this pattern needs.' >&2 && exit 2 ;; esac
  syntax=-E
fi

fetch() {
  if [ "$client" = curl ]; then
    printf '%s\n' "$request" | curl -q -sS -g -m "$1" -D "$folder/head" -K - 2>"$folder/errors"
  else
    timeout "$1" wget -q -S -O - ${insecure:+--no-check-certificate} -- "$url" 2>"$folder/head"
    grep -v '^  ' "$folder/head" >"$folder/errors"
  fi
}

# `date` counts whole seconds, so add one to avoid giving up early.
end=$(($(date +%s) + wait_for + 1))
seconds_left() {
  now=$(date +%s)
  echo $((end > now ? end - now : 0))
}

while :; do
  left=$(seconds_left)
  : >"$folder/head"
  fetch $((wait_for > 0 && left < request_timeout ? left + 1 : request_timeout)) | head -c 1048576 >"$folder/body"
  status=$(sed -n 's|^ *HTTP/[0-9.]* \([0-9]*\).*|\1|p' "$folder/head" | tail -n 1)
  if [ -z "$status" ]; then
    fault="no answer. $(tail -n 1 "$folder/errors")"
  elif ! printf '%s\n' "$status" | grep -qxE -e "$statuses"; then
    fault="status $status"
  elif [ -n "$match" ] && ! grep -q "$syntax" -f "$folder/match" "$folder/body"; then
    fault="status $status, but no match in its body"
  else
    echo "$status"
    exit
  fi
  left=$(seconds_left)
  if [ "$wait_for" = 0 ] || [ "$left" = 0 ]; then break; fi
  [ "${interval%.*}" -lt "$left" ] || interval=$left
  sleep "$interval" 2>/dev/null || sleep 1
done
echo "$fault"
head -c 300 "$folder/body"
exit 1
