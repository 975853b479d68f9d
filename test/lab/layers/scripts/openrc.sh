#!/bin/sh
echo 'rc_sys="lxc"' >>/etc/rc.conf
rm -f /etc/runlevels/sysinit/* /etc/runlevels/boot/*
