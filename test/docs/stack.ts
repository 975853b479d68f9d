// The hosts of guides/stack.md, and how to see from outside that its site works. The benchmark uses them too.
import { once } from 'node:events';
import { get } from 'node:https';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { startHost, type LabHost } from '../lab/index.js';

/** A firewall drops the packets, so a closed port shows as silence. One on which nothing listens would refuse. */
async function knock({ address }: LabHost, port: number) {
  const socket = connect(port, address).setTimeout(1000);
  const events = ['connect', 'timeout'].map((event) => once(socket, event).then(() => event));
  return Promise.race(events).finally(() => socket.destroy());
}

export type Stack = Awaited<ReturnType<typeof startStack>>;

export async function startStack(kind: string) {
  const [lb1, web1, web2, db1] = await Promise.all([1, 2, 3, 4].map(() => startHost(kind)));
  for (const host of [lb1, web1, web2, db1]) host.addDefaultRoute();
  return {
    hosts: { lb1, web1, web2, db1 },
    /** What the site says through each web host. The database supplies the user and the address. */
    answers: [`web1: shop from ${web1.address}\n`, `web2: shop from ${web2.address}\n`],
    async getSite() {
      const trust = { servername: 'shop.example.org', ca: db1.read('/etc/ssl/shop-ca.crt') };
      const [response] = await once(get({ host: lb1.address, agent: false, ...trust }), 'response');
      return text(response);
    },
    /** Tries a port of each host that its firewall must close. Gives `timeout` or `connect` for each. */
    knockOnAll: () => Promise.all([knock(db1, 5432), knock(web1, 8080), knock(web2, 8080), knock(lb1, 80)]),
  };
}
