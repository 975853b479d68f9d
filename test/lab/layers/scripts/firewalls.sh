#!/bin/sh
# Each test starts the firewall that it is about.
systemctl disable firewalld.service

# pam_systemd would start a user manager at every login.
sed -i '/pam_systemd/d' /etc/pam.d/common-session
