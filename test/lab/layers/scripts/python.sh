#!/bin/sh
cat >>/etc/ssh/sshd_config <<'CONFIG'
Subsystem sftp internal-sftp
# Many inventory names share one server, which would otherwise drop all but ten logins at once.
MaxStartups 2000
# The benchmark reads from the log which algorithms each login negotiated.
LogVerbose kex.c:*choose_*
CONFIG
