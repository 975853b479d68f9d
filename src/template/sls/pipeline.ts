import type { Finding, TemplateFile } from '../renderer.js';

interface Pipeline {
  readonly usesJinja: boolean;
  readonly usesGpg?: boolean;
  /** Set when the line names a renderer that tssh lacks. */
  readonly refusal?: Finding;
}

/**
 * Reads the renderers from a first line such as `#!jinja|yaml`, or else from `usual`. `json` needs no parser of its own, as JSON is YAML.
 */
export function pipelineOf({ path, text }: TemplateFile, usual?: string): Pipeline {
  const [line = '', written = usual] = /^#!(?!\s*\/)(.*)/.exec(text) ?? [];
  if (written === undefined) return { usesJinja: true };
  const stages = written.split('|').flatMap((stage) => {
    const [name = ''] = stage.trim().split(/\s/);
    return name.split('_').reverse();
  });
  const name = stages.find((stage) => !['jinja', 'yaml', 'json', 'gpg'].includes(stage));
  if (name === undefined) return { usesJinja: stages.includes('jinja'), usesGpg: stages.includes('gpg') };
  const message = `the renderer "${name}" is not supported. Write the file in Jinja and YAML.`;
  const at = { file: path, line: 1, text: line };
  return {
    usesJinja: false,
    refusal: { message, at, kind: 'definite', unsupported: { kind: 'renderer', name } },
  };
}
