#!/bin/sh
echo 'Subsystem sftp internal-sftp' >>/etc/ssh/sshd_config
# Many inventory names share one server, which would otherwise drop all but ten logins at once.
echo 'MaxStartups 2000' >>/etc/ssh/sshd_config
# The benchmark reads from the log which algorithms each login negotiated.
echo 'LogVerbose kex.c:*choose_*' >>/etc/ssh/sshd_config
