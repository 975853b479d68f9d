/**
 * Compiles an OpenSSH pattern, with `*` and `?`. A glob library would misread the brackets of `[host]:port`.
 */
export function wildcard(pattern: string): RegExp {
  const escaped = pattern.replace(/[\\^$.+()[\]{}|]/g, '\\$&');
  return new RegExp(`^${escaped.replaceAll('?', '.').replace(/\*+/g, '.*')}$`);
}
