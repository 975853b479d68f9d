# A web application: a folder for each release, a link to the current one, and its settings.
include: [base]

release:
  file.directory:
    name: '{{vars.root}}/srv/shop/releases/{{vars.release}}'
    mode: 755
    makedirs: true

home-page:
  file.managed:
    name: '{{vars.root}}/srv/shop/releases/{{vars.release}}/index.html'
    contents: |
      <h1>Shop {{vars.release}} on {{host.name}}</h1>
    require: [release]

current-release:
  file.symlink:
    name: '{{vars.root}}/srv/shop/current'
    target: releases/{{vars.release}}
    require: [home-page]

settings:
  file.managed:
    name: '{{vars.root}}/etc/shop/shop.conf'
    source: ./shop.conf.hbs
    mode: 640
    makedirs: true
    require: [etc]

old-settings:
  file.absent:
    name: '{{vars.root}}/etc/shop.ini'

# Runs once: afterwards the file is there.
session-key:
  cmd.run:
    name: umask 077 && od -An -N16 -tx1 /dev/urandom | tr -d ' ' > session.key
    cwd: '{{vars.root}}/etc/shop'
    creates: '{{vars.root}}/etc/shop/session.key'
    require: [settings]

# Stands in for a restart. Runs only when one of the two steps has changed something, and after the database hosts
# of the run have finished.
restart-shop:
  cmd.run:
    name: date >> restarts.log
    cwd: '{{vars.root}}/srv/shop'
    onchanges: [settings, current-release]
    require: [{ hosts: 'db*' }]
