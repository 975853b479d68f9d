// The servers of a `databases` host.

export const START_POSTGRES = 'pg_ctlcluster 15 main start -- -o "-c fsync=off" >/dev/null 2>&1';

export const START_MARIADB = `install -d -o mysql /run/mysqld; setsid mariadbd --user=mysql >/var/log/mariadb.log 2>&1 &
  timeout 90 sh -c 'until mariadb -e "DO 1" 2>/dev/null; do sleep 0.2; done'`;

/** Prints what the servers hold. Their files cannot show that nothing changed, since a read writes to them too. */
export const DUMP = `cd /; su postgres -c pg_dumpall | grep -v 'restrict '
  mariadb -e 'SHOW DATABASES; SELECT * FROM mysql.global_priv; SELECT * FROM mysql.db'`;

/** Makes a program note its arguments in /tmp/calls, a line for each call. Returns the function that takes those lines. */
export function noteCalls(host, program: string) {
  const real = host
    .sh(`path=$(command -v ${program}); case $path in /usr/local/*) realpath $path ;; *) echo $path ;; esac`)
    .trim();
  host.sh(`rm -f /usr/local/bin/${program}`);
  host.write(`/usr/local/bin/${program}`, `#!/bin/sh\necho "$*" >>/tmp/calls\nexec ${real} "$@"\n`);
  host.sh(`chmod 755 /usr/local/bin/${program}; install -m 666 /dev/null /tmp/calls`);
  return (): string[] => host.sh('cat /tmp/calls; truncate -s 0 /tmp/calls').split('\n').slice(0, -1);
}

/** A state file from its steps, each a function and its arguments. JSON is YAML, and needs no care about quotes. */
export const statesOf = (steps: Record<string, [string, object?]>) =>
  JSON.stringify(
    Object.fromEntries(Object.entries(steps).map(([id, [called, args = {}]]) => [id, { [called]: args }])),
    null,
    1,
  );

/** RabbitMQ's layer, its start and an Erlang VM for each call cost too much for CI. */
export const WITH_RABBITMQ = Boolean(process.env.TSSH_TEST_RABBITMQ);

export const START_RABBITMQ = `setsid rabbitmq-server >/var/log/rabbitmq.log 2>&1 </dev/null &
  timeout 120 sh -c 'until grep -qs "Starting broker.*completed" /var/log/rabbitmq.log; do sleep 0.2; done'
  rabbitmqctl -q await_startup </dev/null`;
