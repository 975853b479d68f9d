# What every host gets.
etc:
  file.directory:
    name: '{{vars.root}}/etc'
    mode: 755
    makedirs: true

motd:
  file.managed:
    name: '{{vars.root}}/etc/motd'
    source: ./motd.hbs
    mode: 644
    require: [etc]
