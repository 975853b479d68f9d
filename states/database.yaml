# A database that lets the web hosts in.
include: [base]

data:
  file.directory:
    name: '{{vars.root}}/var/lib/database'
    mode: 700
    makedirs: true

database-settings:
  file.managed:
    name: '{{vars.root}}/etc/database.conf'
    contents: |
      port = {{vars.db_port}}
      allow = {{join inventory.groups.web ", "}}
    mode: 640
    require: [etc]

# Stands in for a database's first start, which takes a moment.
first-start:
  cmd.run:
    name: sleep 2 && date > started
    cwd: '{{vars.root}}/var/lib/database'
    creates: '{{vars.root}}/var/lib/database/started'
    require: [data, database-settings]
