# Three hosts on this machine. `tssh demo` starts a server for each, and fills in its port, key and root.
defaults:
  host: 127.0.0.1
  vars:
    environment: staging
    db_port: 5432

groups:
  web:
    hosts: ['web*']
    vars: { release: 1.4.2, http_port: 8080, workers: 4 }
  db:
    hosts: ['db*']

# The example's states write only below `root`.
hosts:
  web1:
    port: 2201
    vars: { root: /tmp/tssh-example/web1 }
  web2:
    port: 2202
    vars: { root: /tmp/tssh-example/web2, workers: 8 }
  db1:
    port: 2203
    vars: { root: /tmp/tssh-example/db1 }
