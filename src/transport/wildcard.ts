/** OpenSSH's patterns. Not a glob library's job: the brackets of `[host]:port` are plain text here. */
export function wildcard(pattern: string): RegExp {
  const escaped = pattern.replace(/[\\^$.+()[\]{}|]/g, '\\$&');
  return new RegExp(`^${escaped.replaceAll('?', '.').replace(/\*+/g, '.*')}$`);
}
