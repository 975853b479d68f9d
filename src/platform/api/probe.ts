/** What a probe's script printed, and its exit status. */
export interface ProbeOutput {
  readonly status: number;
  /** The output, split where the script printed the field separator. */
  readonly fields: readonly Buffer[];
}

/**
 * One kind of read from a host, such as a file's hash. All keys queried together become one script, which must
 * only read.
 */
export interface Probe<Answer = unknown> {
  script(keys: readonly string[]): string;
  /** One answer for each key, in order. Throws a HostError if the output holds none. */
  parse(printed: ProbeOutput, keys: readonly string[]): readonly Answer[];
}

export interface ProbeQuery<Answer = unknown> {
  readonly probe: Probe<Answer>;
  readonly key: string;
  /** The estimated size of the answer in bytes. Give it when the answer may be large. */
  readonly weight?: number;
}

export type Ask = <Answer>(query: ProbeQuery<Answer>) => Promise<Answer>;

/** The host is reachable, but cannot give what a step needs. Only that step fails, with this message. */
export class HostError extends Error {
  override readonly name = 'HostError';
}
