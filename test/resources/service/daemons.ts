// One small daemon, and how each manager is told of it and asked about it.

/** Notes each start and reload in /tmp/NAME.events. It dies at once if /tmp/NAME.broken exists. */
const DAEMON = `#!/bin/sh
if [ -e /tmp/$1.broken ]; then echo "$1 has no database" | tee /var/log/$1.log; exit 1; fi
trap 'echo reload >>/tmp/$1.events' HUP
echo start >>/tmp/$1.events
while :; do sleep 0.1; done
`;

export const unitFor = (name: string, more = '') => `[Service]
ExecStart=/usr/local/bin/daemon ${name}
${more}
`;

export const lsbScript = (name: string, reloads = true) => `#!/bin/sh
### BEGIN INIT INFO
# Provides: ${name}
# Required-Start:
# Required-Stop:
# Default-Start: 2 3 4 5
# Default-Stop: 0 1 6
### END INIT INFO
pid=/run/${name}.pid
case $1 in
  start) /sbin/start-stop-daemon -S -o -b -m -p $pid -a /usr/local/bin/daemon -- ${name} ;;
  stop) /sbin/start-stop-daemon -K -o -R 5 -p $pid --remove-pidfile ;;
  restart) $0 stop && $0 start ;;
  ${reloads ? 'reload) kill -HUP $(cat $pid) ;;' : ''}
  status) /sbin/start-stop-daemon -T -p $pid ;;
esac
`;

const openrcScript = (name: string, reloads: boolean) => `#!/sbin/openrc-run
command=/bin/sh
command_args='/usr/local/bin/daemon ${name}'
command_background=yes
pidfile=/run/${name}.pid
${reloads ? 'extra_started_commands=reload\nreload() { kill -HUP $(cat $pidfile); }' : ''}
`;

export const MANAGERS = {
  systemd: {
    path: (name) => `/usr/lib/systemd/system/${name}.service`,
    text: (name, reloads) =>
      unitFor(
        name,
        `${reloads ? 'ExecReload=kill -HUP $MAINPID' : ''}\n[Install]\nWantedBy=multi-user.target`,
      ),
    running: (name) => `systemctl is-active ${name}`,
    enabled: (name) => `systemctl is-enabled ${name}`,
  },
  openrc: {
    path: (name) => `/etc/init.d/${name}`,
    text: openrcScript,
    running: (name) => `rc-service ${name} status`,
    enabled: (name) => `rc-update show | grep -w ${name}`,
  },
  sysvinit: {
    path: (name) => `/etc/init.d/${name}`,
    text: lsbScript,
    running: (name) => `service ${name} status`,
    enabled: (name) => `ls /etc/rc2.d/S??${name}`,
  },
};

export function installDaemon(host) {
  host.write('/usr/local/bin/daemon', DAEMON);
  host.sh('chmod +x /usr/local/bin/daemon');
}
