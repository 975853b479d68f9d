# A whole Debian server: administrators, nginx, PostgreSQL and a nightly backup. It needs root and systemd, so
# top.yaml gives it to no demo host:
#   tssh apply HOST --state server
include: [.users, nginx, .postgresql, .backup]

curl: pkg.installed

# With --batch, a host whose site does not come up stops the rollout.
site-answers:
  http.wait_for_successful_query:
    name: http://localhost:{{default vars.nginx_port 80}}/
    status: 200
    wait_for: 30s
    require: [curl, { service: nginx }]
