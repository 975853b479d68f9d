// Reads Ansible's INI format.
import { didYouMean } from '../../input/did-you-mean.js';
import { nodeOf, type Entry } from '../../input/node.js';
import type { Origin } from '../../input/problem.js';
import { Scalar } from '../../input/value.js';
import { refuse, type Graph } from './graph.js';
import { parseLiteral } from './literal.js';
import { varValue, type AnsibleFile } from './values.js';
import { splitWords } from '../../python/shlex.js';

const SECTION = /^\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?$/;
const CHILD = /^([^:\]\s]+)\s*(?:#.*)?$/;
const KINDS = ['hosts', 'vars', 'children'];

export function addIni(file: AnsibleFile, graph: Graph): void {
  /** The groups that were only referred to so far, each with the error to give if no section declares it. */
  const undeclared = new Map<string, [Origin, string]>();
  let [group, kind] = [graph.group('ungrouped', file.locate(1)), 'hosts'];
  graph.group('all', group.at);

  function variable(assignment: string, at: Origin): [string, Entry] {
    const equals = assignment.indexOf('=');
    const [name, text] = [assignment.slice(0, equals).trim(), assignment.slice(equals + 1)];
    const written = kind === 'vars' ? text.trim() : text;
    const value = parseLiteral(written, (each) => Scalar.of(each)) ?? Scalar.of(written);
    return [name, { keyAt: at, node: varValue(nodeOf(value, at), file) }];
  }

  function addHosts(line: string, at: Origin): void {
    const [pattern = '', ...assignments] = splitWords(line, true) ?? refuse(at, 'a quote is not closed.');
    if (pattern === '---' || /^[^:]*:$/.test(pattern))
      refuse(at, 'this line looks like YAML, in an INI inventory. Write a host as "web1 ansible_port=22".');
    if (assignments.some((word) => !word.includes('=')))
      refuse(
        at,
        'after a host, every word must be name=value. Put quotes around a value with spaces, and none around "=".',
      );
    if (pattern.includes('='))
      refuse(at, `this line sets a var where a host is expected. Put it under [${group.name}:vars].`);
    graph.addPattern(pattern, group, new Map(assignments.map((word) => variable(word, at))), at);
  }

  for (const [index, written] of file.text.split('\n').entries()) {
    const line = written.trim();
    if (line === '' || /^[#;]/.test(line)) continue;
    const at = file.locate(index + 1);
    const [, name, suffix = 'hosts'] = SECTION.exec(line) ?? [];
    if (name !== undefined) {
      if (!KINDS.includes(suffix))
        refuse(at, `a section is [NAME], [NAME:vars] or [NAME:children].${didYouMean(suffix, KINDS)}`);
      if (suffix !== 'vars') undeclared.delete(name);
      else if (!graph.groups.has(name)) undeclared.set(name, [at, 'these vars are for']);
      [group, kind] = [graph.group(name, at), suffix];
    } else if (line.startsWith('[') && (line.endsWith(']') || !line.includes(']'))) {
      refuse(at, 'a section is a name in brackets without spaces, as in [web] or [web:vars].');
    } else if (kind === 'hosts') addHosts(line, at);
    else if (kind === 'vars') {
      if (!line.includes('=')) refuse(at, `a line under [${group.name}:vars] must be name=value.`);
      graph.setVar(group, ...variable(line, at));
    } else {
      const child =
        CHILD.exec(line)?.[1] ??
        refuse(at, `a line under [${group.name}:children] must be the name of a group.`);
      if (!graph.groups.has(child)) undeclared.set(child, [at, 'this line names']);
      graph.group(child, at).parents.add(group);
    }
  }
  for (const [name, [at, subject]] of undeclared) {
    const hint = didYouMean(
      name,
      [...graph.groups.keys()].filter((each) => !undeclared.has(each)),
    );
    refuse(at, `${subject} the group ${JSON.stringify(name)}, which has no section [${name}].${hint}`);
  }
}
