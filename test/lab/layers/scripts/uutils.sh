#!/bin/sh
# GNU's ln makes the links, so it is copied before its own name becomes one.
cp /usr/bin/ln /run/ln
for program in /usr/lib/cargo/bin/coreutils/*; do
  [ ! -e "/usr/bin/${program##*/}" ] || /run/ln -sf "$program" /usr/bin/
done
/run/ln -sf "$(dpkg -L sudo-rs | grep -E '/bin/sudo(-rs)?$' | head -n 1)" /usr/bin/sudo
# The build fails if either package has moved its programs.
readlink /usr/bin/cp | grep /cargo/
readlink -f /usr/bin/sudo | grep -e /cargo/ -e sudo-rs

# Like Ubuntu's generator, this turns the Port lines of sshd's configuration into the socket's addresses.
mkdir -p /etc/systemd/system-generators
cat >/etc/systemd/system-generators/sshd-ports <<'GENERATOR'
#!/bin/sh
ports=$(cat /etc/ssh/sshd_config /etc/ssh/sshd_config.d/*.conf 2>/dev/null | sed -n 's/^Port /ListenStream=/p')
[ -n "$ports" ] || exit 0
mkdir -p "$1/ssh.socket.d"
printf '[Socket]\nListenStream=\n%s\n' "$ports" >"$1/ssh.socket.d/addresses.conf"
GENERATOR
chmod 755 /etc/systemd/system-generators/sshd-ports
systemctl disable ssh.service
systemctl enable ssh.socket

# Ubuntu's policy is to restart services without asking.
echo "\$nrconf{restart} = 'a';" >/etc/needrestart/conf.d/automatic.conf
