const MIB = 1024 * 1024;

/** Every stated limit. Each has a row in docs/reference/limits.md. */
export const LIMITS = {
  /** One state or inventory file. */
  fileBytes: 8 * MIB,
  /**
   * The tokens of one YAML file, which decide its parser's memory: keys, values, punctuation, spaces, line
   * ends.
   */
  yamlTokens: 1_400_000,
  /** How deeply lists and maps may be nested. */
  nesting: 100,
  /** The values that the YAML aliases of one file expand to. */
  aliasNodes: 500_000,
  /** The host names that one range expands to. */
  rangeHosts: 50_000,
  /** The hosts of one inventory. */
  hosts: 100_000,
  /** The values in all the files of one inventory, with aliases expanded. */
  inventoryValues: 500_000,
  /** The hosts of each range and each group, added up. */
  memberships: 1_000_000,
  /** How deeply groups may be nested. */
  groupDepth: 100,
  /** How many templated vars may be made from each other in a row. */
  varDepth: 50,
  /** What one templated var renders to. */
  varBytes: MIB,
  /** What one template renders to. */
  templateOutputBytes: 16 * MIB,
  /** The steps of one host's plan. */
  steps: 20_000,
  /** The instances of states that one host has. */
  instances: 5000,
  /** How deeply instances may be nested. */
  instanceNesting: 20,
  /** The parameters of all of one host's instances, as text. */
  parameterBytes: 16 * MIB,
  /** The `{{...}}` tags of one template. */
  templateTags: 50_000,
  /** The tags, loop iterations and helper calls of one rendering. */
  templateWork: 10_000_000,
  /** The parts into which `split`, `replace` or `indent` cuts a text, and the items of a list that Jinja makes. */
  templatePieces: 500_000,
  /** The digits of a whole number in a Jinja template. */
  templateDigits: 4300,
  /** The pairs of steps that one host's requisites link. */
  requisiteLinks: 2_000_000,
  /** A file that is read from a host, to be edited or compared. */
  hostFileBytes: 16 * MIB,
  /** The files, directories and links of one source folder, archive, or directory that is walked on a host. */
  treeEntries: 200_000,
  /** One download, or what one archive unpacks to. */
  spoolBytes: 16_384 * MIB,
  /** What one `tssh fetch` takes from one host. */
  fetchBytes: 16_384 * MIB,
  /** One reply from a host. */
  hostReplyBytes: 64 * MIB,
  /** How much of the end of a command's stdout is kept, and likewise of its stderr. */
  commandOutputBytes: 64 * 1024,
  /** What `cmd.read` or `file.read` gives to other steps. */
  outputBytes: MIB,
  /** A file whose changes are shown line by line. */
  diffBytes: MIB,
  /** The characters that the live view keeps from the end of one step's output. */
  viewStepOutput: 256 * 1024,
  /** The characters of output that the live view keeps for all finished steps. The oldest are dropped. */
  viewOutput: 16 * MIB,
  /** A host's record of one project. */
  projectRecordBytes: 16 * MIB,
  /** The backups that one job keeps on a host for rollback. */
  keptBytes: 128 * MIB,
  /** The jobs whose backups a host keeps. */
  keptJobs: 20,
  /** The days for which a host keeps backups. */
  keptDays: 30,
} as const;

/** A whole number with commas. `toLocaleString` would load the locale data, which takes longer than a small run. */
export const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const formatBytes = (bytes: number): string =>
  bytes % MIB === 0 ? `${bytes / MIB} MiB` : `${formatCount(bytes)} bytes`;
