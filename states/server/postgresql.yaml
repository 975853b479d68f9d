# PostgreSQL, with a database that the system user "shop" owns and reaches over the local socket.
postgresql:
  pkg.installed: {}
  service.enabled:
    require: [{ pkg: postgresql }]

postgresql-settings:
  file.managed:
    name: /etc/postgresql/{{default vars.postgresql_version 15}}/main/conf.d/tssh.conf
    contents: |
      max_connections = {{default vars.postgresql_connections 50}}
      log_min_duration_statement = 500ms
    mode: 644
    require: [{ pkg: postgresql }]

# The unit "postgresql" only stands for all clusters, and is active even when they are down.
postgresql-cluster:
  service.running:
    name: postgresql@{{default vars.postgresql_version 15}}-main
    watch: [postgresql-settings]

shop-user:
  user.present:
    name: shop
    system: true
    home: /var/lib/shop
    shell: /usr/sbin/nologin

shop-role:
  cmd.run:
    name: createuser shop
    runas: postgres
    unless: psql -tAc "select 1 from pg_roles where rolname = 'shop'" | grep -q 1
    require: [postgresql-cluster, shop-user]

shop-database:
  cmd.run:
    name: createdb --owner shop shop
    runas: postgres
    unless: psql -tAc "select 1 from pg_database where datname = 'shop'" | grep -q 1
    require: [shop-role]
