#!/bin/sh
# sshd serves sftp and logs as it does on the kind `python`.
printf '%s\n' 'Subsystem sftp internal-sftp' 'LogVerbose kex.c:*choose_*' >>/etc/ssh/sshd_config
echo 'SSHD_OPTS="-E /var/log/sshd.log"' >/etc/default/ssh
