// Recognises Jinja in a Handlebars file, to say so in place of a syntax error.

const OR_JINJA = 'For Jinja, name a state .sls, or give a source "template: jinja".';
const TAG = /\{\{(?!!)([^{}]*)\}\}/g;
const STATEMENT = /\{%[-+]?\s*(if|for|set|include|import|from|macro)\b/;
/** The helpers whose names differ from those of Jinja's and Ansible's filters. */
const RENAMED = new Map(
  Object.entries({
    d: 'default',
    count: 'length',
    sum: 'add',
    b64encode: 'base64_encode',
    b64decode: 'base64_decode',
    to_json: 'json',
    tojson: 'json',
    to_yaml: 'yaml',
    combine: 'merge',
  }),
);

/** Explains a line that Handlebars cannot parse, if a tag on it is Jinja. */
export function explainJinjaTag(line: string, isHelper: (name: string) => boolean): string | undefined {
  for (const [, inside = ''] of line.matchAll(TAG)) {
    const code = inside.replace(/"[^"]*"|'[^']*'/g, '""');
    if (/\sas\s+\|/.test(code)) continue;
    const filter = /\|\s*([a-z_]\w*)/i.exec(code)?.[1];
    if (filter !== undefined) {
      const name = RENAMED.get(filter) ?? filter;
      const [, subject = 'VALUE', given] =
        /^\s*([\w.]+)\s*\|\s*\w+\s*(?:\(([^(),=]*)\)\s*)?$/.exec(inside) ?? [];
      const example = isHelper(name) ? `${name} ${subject}${given ? ` ${given}` : ''}` : 'upper host.name';
      return `"| ${filter}" is a Jinja filter, and this file is Handlebars, where a helper comes first: {{${example}}}. ${OR_JINJA}`;
    }
    if (/\w(?:\[|\()|\s(?:[+*%~]|[=!]=)\s/.test(code))
      return `this looks like Jinja, and this file is Handlebars: write {{vars.a.b}}, {{lookup vars.a key}} or {{add a 1}}. ${OR_JINJA}`;
  }
  return undefined;
}

/** Words one of these explanations for a `!template` var, which cannot be Jinja. Other messages stay as they are. */
export const wordedForVar = (message: string): string =>
  message.replace('this file is Handlebars', 'a !template var is Handlebars').replace(` ${OR_JINJA}`, '');

/** Explains a line of a state file that is not YAML, if it is a Jinja statement. */
export function explainJinjaStatement(line: string): string | undefined {
  const word = line.trimStart().startsWith('{%') ? STATEMENT.exec(line)?.[1] : undefined;
  return (
    word &&
    `{% ${word} %} is Jinja, and this file is Handlebars, which has {{#if x}}...{{/if}} and {{#each x}}...{{/each}}. ${OR_JINJA}`
  );
}
