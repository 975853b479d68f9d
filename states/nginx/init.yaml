# A real nginx, for a Debian host with systemd. It needs root, so top.yaml gives it to no demo host:
#   tssh apply HOST --state nginx --var nginx_port=8080 --var nginx_server_name=www.example.org
nginx:
  pkg.installed: {}
  # Debian starts nginx as it installs it, so on the first run too it is a reload that brings in our settings.
  service.running:
    enable: true
    reload: true
    require: [{ pkg: nginx }, { file: /var/www/site/index.html }]
    watch: [{ file: /etc/nginx/nginx.conf }]

/var/www/site/index.html:
  file.managed:
    source: ./index.html.hbs
    mode: 644
    makedirs: true
    dir_mode: 755

/etc/nginx/nginx.conf:
  file.managed:
    source: ./nginx.conf.hbs
    mode: 644
    check_cmd: /usr/sbin/nginx -t -c
    require: [{ pkg: nginx }]
