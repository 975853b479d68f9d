#!/bin/sh
rm /etc/os-release /etc/debian_version
printf 'NAME="Arch Linux"\nID=arch\n' >/etc/os-release
mkdir -p /var/lib/pacman /var/cache/pacman/pkg
printf '[options]\nArchitecture = auto\nSigLevel = Never\n' >/etc/pacman.conf
for name in lab lab1 lab2; do
  printf '\n[%s]\nServer = file:///srv/pacman\n' "$name" >>/etc/pacman.conf
  tar -czf "/srv/pacman/$name.db.tar.gz" -T /dev/null
  ln -s "$name.db.tar.gz" "/srv/pacman/$name.db"
done
