#!/bin/sh
# The servers' files are copied into each host's memory when they are first written, so keep them small.
printf '[mysqld]\ninnodb_log_file_size = 4M\ninnodb_buffer_pool_size = 16M\n' >/etc/mysql/mariadb.conf.d/90-lab.cnf
rm -rf /var/lib/mysql
mariadb-install-db --user=mysql --skip-test-db >/dev/null
