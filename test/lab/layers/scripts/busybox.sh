#!/bin/sh
mkdir /appliance
cd /appliance || exit
mkdir -p bin sbin usr/bin usr/sbin etc/dropbear root home/plain tmp var/lib var/log var/tmp run dev proc sys
chmod 1777 tmp var/tmp
chmod 700 root
chown 1001:1001 home/plain

copy_with_libraries() {
  cp "$1" "$2"
  ldd "$1" | grep -o '/[^ ]*' | xargs cp --dereference --parents --target-directory=.
}
copy_with_libraries /bin/busybox bin/
copy_with_libraries /usr/sbin/dropbear usr/sbin/
copy_with_libraries /usr/bin/dropbearconvert usr/bin/
for applet in $(busybox --list); do
  [ -e "bin/$applet" ] || ln -s busybox "bin/$applet"
done

printf 'root:x:0:0:root:/root:/bin/sh\nplain:x:1001:1001::/home/plain:/bin/sh\n' >etc/passwd
printf 'root:x:0:\nplain:x:1001:\n' >etc/group
printf 'root:*:::::::\nplain:*:::::::\n' >etc/shadow
chmod 600 etc/shadow
printf 'NAME=BusyBox\nID=busybox\n' >etc/os-release
