#!/bin/sh
rm /etc/os-release /etc/debian_version
printf 'NAME="openSUSE Leap"\nID=opensuse-leap\nID_LIKE="suse opensuse"\nVERSION_ID=15.5\n' >/etc/os-release
mkdir -p /etc/zypp/repos.d
printf '[lab]\nname=lab\nenabled=1\nautorefresh=0\nbaseurl=dir:/srv/rpm\ngpgcheck=0\n' >/etc/zypp/repos.d/lab.repo
