# A whole Debian server: administrators, nginx, and two databases with nightly backups. It needs root and systemd, so
# top.yaml gives it to no demo host:
#   tssh apply HOST --state server
include:
  - .users
  - nginx
  - { state: .database, as: shop, with: { name: shop, keep_days: 30 } }
  - { state: .database, as: blog, with: { name: blog } }

curl: pkg.installed

# With --batch, a host whose site does not come up stops the rollout.
site-answers:
  http.wait_for_successful_query:
    name: http://localhost:{{default vars.nginx_port 80}}/
    status: 200
    wait_for: 30s
    require: [curl, { service: nginx }]
