#!/bin/sh
rm /etc/os-release /etc/debian_version
printf 'NAME="Rocky Linux"\nID=rocky\nID_LIKE="rhel centos fedora"\nVERSION_ID=9.3\n' >/etc/os-release
mkdir -p /etc/yum.repos.d
printf '[lab]\nname=lab\nbaseurl=file:///srv/rpm\ngpgcheck=0\n' >/etc/yum.repos.d/lab.repo
# That plugin would add a repository of its own.
printf '[main]\nenabled = false\n' >/etc/dnf/plugins/local.conf
