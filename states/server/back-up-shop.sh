#!/bin/sh
# Managed by tssh. Keeps two weeks of dumps. A dump gets its name only once it is complete.
set -eu
cd /var/backups/shop
pg_dump --format=custom --file=.partial shop
mv .partial "shop-$(date +%F).dump"
find . -name 'shop-*.dump' -mtime +14 -delete
