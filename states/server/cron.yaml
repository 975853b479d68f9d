cron:
  pkg.installed: {}
  service.running:
    enable: true
    require: [{ pkg: cron }]
