// Published ports, each in one spelling: ADDRESS:HOST_PORT:PORT/PROTOCOL, without the parts that are empty.
import { z } from 'zod';
import { list } from './arguments.js';
import type { Container } from './containers.js';

const RANGE = String.raw`(\d+(?:-\d+)?)`;
const BINDING = new RegExp(
  String.raw`^(?:(?:([\d.]+|\[[\da-f:.]+\]):)?${RANGE}?:)?${RANGE}(?:/(tcp|udp|sctp))?$`,
  'i',
);

function binding(address: string, hostPort: string, port: string): string {
  const isEverywhere = address === '' || address === '0.0.0.0';
  return isEverywhere ? [hostPort, port].filter(Boolean).join(':') : `${address}:${hostPort}:${port}`;
}

/** The ports of a range such as 80-82. Empty if it is no range of ports. */
function portsIn(range: string): string[] {
  const [first = 0, last = first] = range.split('-').map(Number);
  return first < 1 || last > 65535
    ? []
    : Array.from({ length: last - first + 1 }, (_, n) => String(first + n));
}

export const portBindings = list().transform((items, context) =>
  items.flatMap((item) => {
    const [, address = '', outer, inner = '0', protocol = 'tcp'] = BINDING.exec(item.toLowerCase()) ?? [];
    const ports = portsIn(inner);
    const hostPorts = outer === undefined ? ports.map(() => '') : portsIn(outer);
    if (ports.length > 0 && hostPorts.length === ports.length)
      return ports.map((port, n) => binding(address, hostPorts[n] ?? '', `${port}/${protocol}`));
    context.addIssue(`has "${item}", which must be like 8080:80, 127.0.0.1:53:53/udp or 7000-7009:8000-8009`);
    return z.NEVER;
  }),
);

export const bindingsOf = ({ HostConfig }: Container, wanted: readonly string[]): string[] =>
  Object.entries(HostConfig.PortBindings).flatMap(([port, bindings]) =>
    bindings.map(({ HostIp, HostPort }) => {
      const address = HostIp.includes(':') ? `[${HostIp}]` : HostIp;
      const [exact, anyPort] = [binding(address, HostPort, port), binding(address, '', port)];
      // Where any port of the host will do, podman lists the one that it chose.
      return !wanted.includes(exact) && wanted.includes(anyPort) ? anyPort : exact;
    }),
  );
