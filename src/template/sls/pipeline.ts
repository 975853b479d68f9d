import type { Finding, TemplateFile } from '../renderer.js';

interface Pipeline {
  readonly usesJinja: boolean;
  /** Set when the line names a renderer that tssh lacks. */
  readonly refusal?: Finding;
}

/** Reads the renderers from a first line such as `#!jinja|yaml`. `json` needs no parser of its own, as JSON is YAML. */
export function pipelineOf({ path, text }: TemplateFile): Pipeline {
  const [line, written] = /^#!(?!\s*\/)(.*)/.exec(text) ?? [];
  if (line === undefined || written === undefined) return { usesJinja: true };
  const stages = written.split('|').flatMap((stage) => {
    const [name = ''] = stage.trim().split(/\s/);
    return name.split('_').reverse();
  });
  const name = stages.find((stage) => !['jinja', 'yaml', 'json'].includes(stage));
  if (name === undefined) return { usesJinja: stages.includes('jinja') };
  const advice =
    name === 'gpg'
      ? 'Mark each secret with !command, !file or !age instead.'
      : 'Write the file in Jinja and YAML.';
  const message = `the renderer "${name}" is not supported. ${advice}`;
  const at = { file: path, line: 1, text: line };
  return {
    usesJinja: false,
    refusal: { message, at, kind: 'definite', unsupported: { kind: 'renderer', name } },
  };
}
