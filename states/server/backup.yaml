# Dumps a database every night, at a minute that differs by host and database. database.yaml includes it, and the
# requisites "owner" and "database" find the steps of that instance.
params:
  database:
  keep_days:
  hour: 3
---
include: [.cron]

folder:
  file.directory:
    name: /var/backups/{{params.database}}
    user: '{{params.database}}'
    mode: 700
    require: [owner]

script:
  file.managed:
    name: /usr/local/bin/back-up-{{params.database}}
    source: ./back-up.sh.hbs
    mode: 755

job:
  cron.present:
    name: /usr/local/bin/back-up-{{params.database}}
    identifier: '{{params.database}}-backup'
    user: '{{params.database}}'
    hour: '{{params.hour}}'
    minute: '{{spread 60 host.name params.database}}'
    require: [{ pkg: cron }, database, folder, script]
