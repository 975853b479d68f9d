# The PostgreSQL server, which all databases share.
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
