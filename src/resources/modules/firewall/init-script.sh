#!/bin/sh
### BEGIN INIT INFO
# Provides:          tssh-firewall
# Required-Start:    $local_fs
# Required-Stop:
# Should-Start:      nftables
# X-Start-Before:    networking ssh
# Default-Start:     2 3 4 5
# Default-Stop:
# Short-Description: The firewall rules of tssh
### END INIT INFO
# chkconfig: 2345 09 91

PATH=/usr/sbin:/usr/bin:/sbin:/bin
case $1 in
start | restart | reload | force-reload) nft -f /etc/tssh/firewall.nft ;;
status) nft list table inet tssh >/dev/null 2>&1 || exit 3 ;;
esac
