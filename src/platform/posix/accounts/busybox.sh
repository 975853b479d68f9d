# shellcheck shell=sh disable=SC2034,SC2154,SC2016
# Edits /etc/passwd, /etc/shadow and /etc/group with busybox's awk, under the lock that busybox's own tools
# take. busybox.ts appends an edit's fields as a_ variables (a_name, a_uid and so on), and a call of the
# function that is named after the edit's kind. A variable that is not set leaves its column alone. "set -a"
# exports the variables, so that awk reads them from its environment, where no other user can see them.
set -a

# Arguments: message. Prints it to stderr and exits with 1.
die() {
  printf '%s\n' "$*" >&2
  exit 1
}

# Arguments: table awk-program. Replaces /etc/TABLE with the program's output. The program may call put(column,
# variable), and "mine" is true in the row of $a_name.
rewrite() {
  table=/etc/$1 tries=0
  [ -f "$table" ] || return 0
  [ -w /etc ] || die "Cannot change $table: permission is denied. Set \"sudo: true\" for this host."
  until (umask 077 && set -C && : >"$table+") 2>/dev/null; do
    [ $((tries += 1)) -lt 10 ] || die "$table is locked. If nothing is editing it, remove $table+."
    sleep 1
  done
  cp -p "$table" "$table+" && awk -F: -v OFS=: '
    function put(column, variable) { if (variable in ENVIRON) $column = ENVIRON[variable] }
    { mine = ($1 == ENVIRON["a_name"] "") }'"$2" "$table" >"$table+" && mv -f "$table+" "$table" && return
  rm -f "$table+"
  die "Could not write $table."
}

# Arguments: table row. Adds the row at the end.
append() {
  row=$2
  rewrite "$1" '{ print } END { print ENVIRON["row"] }'
}

# Arguments: table column value. Prints the names of the rows that have that value.
rows_with() { value=$3 awk -F: -v column="$2" '$column == ENVIRON["value"] "" { print $1 }' "/etc/$1"; }

# Arguments: table id. Exits if the id is in use, unless the edit allows sharing it.
claim() {
  owner=$(rows_with "$1" 3 "$2")
  [ -z "$owner" ] || [ "$a_sharesId" = true ] || die "The id $2 already belongs to $owner."
}

# Prints an id that no user or group has: the next above those in use, or for a system account the highest free
# one below 1000.
free_id() {
  awk -F: '{ used[$3] = 1; if ($3 + 0 > last && $3 + 0 < 60000) last = $3 + 0 }
    END {
      if (ENVIRON["a_system"] != "true") { print (last < 1000 ? 1000 : last + 1); exit }
      for (id = 999; id >= 100; id--) if (!(id in used)) { print id; exit }
      exit 1
    }' /etc/passwd /etc/group || die 'No id is free.'
}

# Adds the group $a_name, with a free id unless $a_gid is set.
add_group() {
  [ -n "${a_gid-}" ] || a_gid=$(free_id) || exit
  claim group "$a_gid"
  append group "$a_name:x:$a_gid:"
}

# Changes the group's id to $a_gid, also for the users whose primary group it is.
change_group() {
  claim group "$a_gid"
  old=$(awk -F: '$1 == ENVIRON["a_name"] { print $3 }' /etc/group)
  rewrite group 'mine { put(3, "a_gid") } { print }'
  rewrite passwd '$4 == ENVIRON["old"] "" { put(4, "a_gid") } { print }'
}

# Prints the users whose primary group is $a_name.
primary_of() { rows_with passwd 4 "$(awk -F: '$1 == ENVIRON["a_name"] { print $3 }' /etc/group)"; }

# Removes the group $a_name, unless it is a user's primary group.
remove_group() {
  [ -z "$(primary_of)" ] || die "It is the primary group of $(primary_of)."
  rewrite group '!mine'
}

# Arguments: joins. Removes the user from $a_group, or from every group if that is unset. If "joins" is not
# empty, the user is then added again.
members() {
  joins=$1
  rewrite group 'NF > 3 && (!("a_group" in ENVIRON) || $1 == ENVIRON["a_group"] "") {
    count = split($4, names, ","); kept = ""
    for (i = 1; i <= count; i++) if (names[i] != ENVIRON["a_name"] "") kept = kept "," names[i]
    $4 = substr(kept (ENVIRON["joins"] ? "," ENVIRON["a_name"] : ""), 2)
  } { print }'
}
# Adds the user $a_name to $a_group.
join() { members yes; }
# Removes the user $a_name from $a_group.
leave() { members ''; }

# Adds the user $a_name with a locked password, and by default a group of the same name and a home directory.
add_user() {
  [ -n "${a_uid-}" ] || a_uid=$(free_id) || exit
  claim passwd "$a_uid"
  if [ -z "${a_gid-}" ] && [ "${a_ownGroup-}" = false ]; then a_gid=100; fi
  if [ -z "${a_gid-}" ]; then
    [ -n "$(rows_with group 3 "$a_uid")" ] || a_gid=$a_uid
    add_group
  fi
  : "${a_home:=/home/$a_name}"
  append shadow "$a_name:!:$(($(date +%s) / 86400)):0:99999:7:::"
  append passwd "$a_name:x:$a_uid:$a_gid:${a_fullName-}:$a_home:${a_shell:-/bin/sh}"
  if [ "$a_createHome" = false ] || [ -e "$a_home" ]; then return; fi
  (umask 022 && mkdir -p "${a_home%/*}/") && mkdir -m 700 "$a_home" || exit
  [ ! -d /etc/skel ] || cp -RP /etc/skel/. "$a_home" || exit
  chmod 755 "$a_home" && chown -hR "$a_uid:$a_gid" "$a_home"
}

# Sets uid and home from the row of $a_name.
read_user() {
  IFS=: read -r _ _ uid _ _ home _ <<ROW
$(awk -F: '$1 == ENVIRON["a_name"]' /etc/passwd)
ROW
}

# Succeeds if $home is a real directory, other than /, that belongs to $uid.
owns_home() { [ "$home" != / ] && [ ! -L "$home" ] && [ "$(stat -c %u "$home" 2>/dev/null)" = "$uid" ]; }

# Changes the user's columns. With a new uid, the user's files in the home directory follow.
change_user() {
  [ -z "${a_uid-}" ] || claim passwd "$a_uid"
  read_user
  rewrite passwd 'mine { put(3, "a_uid"); put(4, "a_gid"); put(5, "a_fullName"); put(6, "a_home"); put(7, "a_shell") }
    { print }'
  if [ -n "${a_uid-}" ] && owns_home; then find "$home" -xdev -user "$uid" -exec chown -h "$a_uid" {} +; fi
}

# Removes the user, its memberships and its own group if that is unused. With $a_purge, also its home directory.
remove_user() {
  read_user
  if [ "$a_force" = false ] && cat /proc/[0-9]*/status 2>/dev/null | grep -q "^Uid:.${uid}[^0-9]"; then
    die "$a_name has running processes."
  fi
  rewrite passwd '!mine'
  rewrite shadow '!mine'
  leave
  [ -n "$(primary_of)" ] || rewrite group '!mine || $4 != ""'
  if [ "$a_purge" = false ] || [ ! -e "$home" ]; then return; fi
  if ! owns_home || [ -n "$(rows_with passwd 6 "$home")" ]; then die "$home is not this user's alone, and was kept."; fi
  rm -rf "$home"
}

# Sets the user's password hash, which it reads from standard input.
set_password() {
  IFS= read -r a_hash
  a_date=$(($(date +%s) / 86400))
  rewrite shadow 'mine { put(2, "a_hash"); put(3, "a_date") } { print }'
}

# Sets the password aging columns of /etc/shadow.
set_aging() {
  rewrite shadow 'mine {
    put(3, "a_date"); put(4, "a_mindays"); put(5, "a_maxdays"); put(6, "a_warndays"); put(7, "a_inactdays"); put(8, "a_expire")
  } { print }'
}
