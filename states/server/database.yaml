# A database that a system user of the same name owns and reaches over the local socket, with its nightly backup.
params:
  name:
  keep_days: 14
---
include:
  - .postgresql
  - state: .backup
    as: backup
    with: { database: '{{params.name}}', keep_days: '{{params.keep_days}}' }

owner:
  user.present:
    name: '{{params.name}}'
    system: true
    home: /var/lib/{{params.name}}
    shell: /usr/sbin/nologin

role:
  cmd.run:
    name: createuser {{quote params.name}}
    runas: postgres
    unless: psql -tAc 'select rolname from pg_roles' | grep -qxF {{quote params.name}}
    require: [postgresql-cluster, owner]

database:
  cmd.run:
    name: createdb --owner {{quote params.name}} {{quote params.name}}
    runas: postgres
    unless: psql -tAc 'select datname from pg_database' | grep -qxF {{quote params.name}}
    require: [role]
