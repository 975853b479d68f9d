export const DEFAULT_PORT = 22;

/** Where an SSH server listens. Several inventory names may share one. */
export interface Endpoint {
  readonly host: string;
  readonly port: number;
}

export const endpointOf = ({
  host,
  port = DEFAULT_PORT,
}: Pick<Endpoint, 'host'> & Partial<Endpoint>): Endpoint => ({ host, port });

export function describeEndpoint({ host, port }: Endpoint): string {
  return `${host} port ${port}`;
}
