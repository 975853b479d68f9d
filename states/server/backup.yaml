# Dumps the database every night, at a minute that differs from host to host.
include: [.postgresql]

cron:
  pkg.installed: {}
  service.running:
    enable: true
    require: [{ pkg: cron }]

/var/backups/shop:
  file.directory:
    user: shop
    mode: 700
    require: [shop-user]

/usr/local/bin/back-up-shop:
  file.managed:
    source: ./back-up-shop.sh
    mode: 755

nightly-backup:
  cron.present:
    name: /usr/local/bin/back-up-shop
    identifier: shop-backup
    user: shop
    hour: 3
    minute: random
    require: [{ pkg: cron }, shop-database, /var/backups/shop, { file: /usr/local/bin/back-up-shop }]
