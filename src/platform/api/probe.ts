/** What one part of a request printed, and how it ended. */
export interface ProbeOutput {
  readonly status: number;
  /** The output, split where the script printed the field separator. */
  readonly fields: readonly Buffer[];
}

/** One kind of question about a host. All that are asked together become one script. It must only read. */
export interface Probe<Answer = unknown> {
  script(keys: readonly string[]): string;
  /** One answer for each key, in order. Throws a HostError if the output holds none. */
  parse(printed: ProbeOutput, keys: readonly string[]): readonly Answer[];
}

export interface ProbeQuery<Answer = unknown> {
  readonly probe: Probe<Answer>;
  readonly key: string;
  /** Roughly how many bytes the answer takes, where that is much. */
  readonly weight?: number;
}

export type Ask = <Answer>(question: ProbeQuery<Answer>) => Promise<Answer>;

/** The host is there, but can't give what a step needs. That step fails with this message. */
export class HostError extends Error {
  override readonly name = 'HostError';
}
