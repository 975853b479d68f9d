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
  postgres_user.present:
    name: '{{params.name}}'
    require: [postgresql-cluster, owner]

database:
  postgres_database.present:
    name: '{{params.name}}'
    owner: '{{params.name}}'
    require: [role]
