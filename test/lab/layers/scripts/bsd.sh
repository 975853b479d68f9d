#!/bin/sh
# shellcheck disable=SC2016
rm /usr/bin/setsid /etc/debian_version /etc/os-release
printf 'NAME=FreeBSD\nID=freebsd\nVERSION_ID="14.3"\n' >/etc/os-release

# BSD's ps needs no /proc, so this one reads the same under another name.
mkdir /krnl
sed -i --follow-symlinks 's,/proc,/krnl,g' /usr/bin/ps /usr/lib/*/libproc2.so.0

# Arguments: name script. The script hides the program of that name.
replace() {
  printf '#!/bin/sh\n%s\n' "$2" >"/usr/local/bin/$1"
  chmod 755 "/usr/local/bin/$1"
}
replace uname '/bin/uname "$@" | sed s/^Linux/FreeBSD/'
replace sysctl '[ "$*" = "-nx kern.boot_id" ] && cat /krnl/sys/kernel/random/boot_id'
replace mount '[ $# = 0 ] || exec /bin/mount "$@"
sed -E "s/^(\S+) (\S+) (\S+) .*/\1 on \2 (\3, local)/" /krnl/self/mounts'
for name in cp mv rm find; do
  replace "$name" 'for word; do case $word in --?* | -fT | -printf) echo "illegal option: $word" >&2; exit 64 ;; esac; done
case $1 in -fh) shift; set -- -fT "$@" ;; esac
exec "/bin/${0##*/}" "$@"'
done
replace stat '[ -n "$SSH_CONNECTION$SUDO_USER" ] || exec /bin/stat "$@"
follow=
[ "$1" != -L ] || { follow=-L; shift; }
[ "$1" = -f ] || exit 64
format=$(echo "$2" | sed "s/%Xp/%f/; s/%z/%s/; s/%l/%h/; s/%N/%n/")
shift 2
exec /bin/stat $follow -c "$format" "$@"'
replace su '[ "$1 $2 $3" = "-f -m --" ] || { echo "usage: su [-] [-flms] [-c class] [login [args]]" >&2; exit 1; }
user=$4
shift 4
exec setpriv --reuid "$user" --regid "$(id -g "$user")" --init-groups /bin/sh "$@"'
# As Alpine's does too, it takes no option and stops at the first name that it lacks.
replace getent 'table=$1
case $table in -*) echo "Unknown database: $table" >&2; exit 1 ;; esac
shift
for key; do /bin/getent -- "$table" "$key" || exit; done'
