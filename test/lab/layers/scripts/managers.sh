#!/bin/sh
# Debian's rpm would keep its database in the home folder.
mkdir -p /etc/rpm /srv/rpm /srv/pacman
echo '%_dbpath /var/lib/rpm' >/etc/rpm/macros
rpm --initdb

# dnf and zypper read the system's version from a package.
cat >/run/release.spec <<'SPEC'
Name: lab-release
Version: 9
Release: 1
Summary: The release of the lab
License: none
BuildArch: noarch
Provides: system-release system-release(releasever) = 9 /bin/sh
%description
%files
SPEC
rpmbuild --quiet -bb --define '_topdir /run/rpmbuild' /run/release.spec
rpm --install /run/rpmbuild/RPMS/noarch/*.rpm
