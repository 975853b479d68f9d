# A web application: a folder for each release, a link to the current one, and its settings.
# top.yaml makes two instances of it. Each has its own ids, such as shop/settings, and restarts alone.
params:
  name:
  release:
  port:
  workers: 2
---
include: [base]

release:
  file.directory:
    name: '{{vars.root}}/srv/{{params.name}}/releases/{{params.release}}'
    mode: 755
    makedirs: true

home-page:
  file.managed:
    name: '{{vars.root}}/srv/{{params.name}}/releases/{{params.release}}/index.html'
    contents: |
      <h1>{{params.name}} {{params.release}} on {{host.name}}</h1>
    require: [release]

current-release:
  file.symlink:
    name: '{{vars.root}}/srv/{{params.name}}/current'
    target: releases/{{params.release}}
    require: [home-page]

settings:
  file.managed:
    name: '{{vars.root}}/etc/{{params.name}}/{{params.name}}.conf'
    source: ./app.conf.hbs
    mode: 640
    makedirs: true
    require: [etc]

old-settings:
  file.absent:
    name: '{{vars.root}}/etc/{{params.name}}.ini'

# Runs once: afterwards the file is there.
session-key:
  cmd.run:
    name: umask 077 && od -An -N16 -tx1 /dev/urandom | tr -d ' ' > session.key
    cwd: '{{vars.root}}/etc/{{params.name}}'
    creates: '{{vars.root}}/etc/{{params.name}}/session.key'
    require: [settings]

# Stands in for a restart. Runs only when one of the two steps has changed something, and after the database hosts
# of the run have finished.
restart:
  cmd.run:
    name: date >> restarts.log
    cwd: '{{vars.root}}/srv/{{params.name}}'
    onchanges: [settings, current-release]
    require: [{ hosts: 'db*' }]
