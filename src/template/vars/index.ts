// Renders the templates in an inventory's vars: Handlebars for `!template`, and Jinja for Ansible's.
import { InputError } from '../../input/problem.js';
import { Scalar } from '../../input/value.js';
import type { VarTemplate } from '../../inventory/tags.js';
import type { VarRenderer, VarScope } from '../../inventory/vars.js';
import { Secret, type Secrets } from '../../secrets/index.js';
import type { TemplateHelper } from '../handlebars/plugin-helpers.js';
import { isUnknownText } from '../unknown.js';

export async function loadVarRenderer(
  language: VarTemplate['language'],
  scope: VarScope,
  secrets: Secrets,
  helpers?: ReadonlyMap<string, TemplateHelper>,
): Promise<VarRenderer> {
  const render =
    language === 'jinja'
      ? (await import('./jinja.js')).jinjaVarRenderer(scope, secrets)
      : (await import('./handlebars.js')).handlebarsVarRenderer(scope, secrets, helpers);

  /** What is made from a secret is one too, so that the secret is fetched only if the var is used. */
  function secretOf(template: VarTemplate, host: string, name: string): Secret {
    const refuse = (flaw: string): never => {
      throw new InputError('inventory', { message: `the var "${name}" ${flaw}.`, at: template.at });
    };
    let known: string | undefined;
    let isUnderWay = false;
    return new Secret(() => {
      if (known !== undefined) return known;
      if (isUnderWay) refuse('is made from itself in a circle');
      isUnderWay = true;
      try {
        const value = render(template, host, name);
        const text =
          value instanceof Scalar ? value.text : refuse('is made from a secret, so it must be text');
        // While a tree is checked, a secret reads as a placeholder, which must not be kept.
        if (!isUnknownText(text)) known = text;
        return text;
      } finally {
        isUnderWay = false;
      }
    });
  }

  return (...args) => secrets.unlessRead(() => render(...args)) ?? secretOf(...args);
}
