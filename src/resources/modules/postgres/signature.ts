/** Other names of types, and the name by which the server lists each. */
const TYPE_NAMES = new Map(
  Object.entries({
    int: 'integer',
    int2: 'smallint',
    int4: 'integer',
    int8: 'bigint',
    float: 'double precision',
    float4: 'real',
    float8: 'double precision',
    decimal: 'numeric',
    bool: 'boolean',
    char: 'character',
    bpchar: 'character',
    varchar: 'character varying',
    varbit: 'bit varying',
    time: 'time without time zone',
    timetz: 'time with time zone',
    timestamp: 'timestamp without time zone',
    timestamptz: 'timestamp with time zone',
  }),
);

/** One spelling for a function with its types. A type of the function's own schema, or of `public`, needs no schema. */
export function signatureKey(signature: string, schema: string): string {
  const [, name = signature, types = ''] = /^(.*?) *\((.*)\)$/.exec(signature) ?? [];
  const keys = types
    .replace(/\([\d, ]+\)/g, '')
    .split(',')
    .map((written) => {
      const [, place = schema, type = '', array = ''] =
        /^(?:(\w+)\.)?(.*?) *((?:\[\])*)$/.exec(written.trim()) ?? [];
      const folded = type.includes('"') ? type : type.toLowerCase().replace(/ +/g, ' ');
      return `${[schema, 'public'].includes(place) ? '' : `${place}.`}${TYPE_NAMES.get(folded) ?? folded}${array}`;
    });
  return name === signature ? name : `${name}(${keys.join()})`;
}
