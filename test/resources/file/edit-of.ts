import { editBytes } from '../../../src/resources/files/edit/bytes.js';
import { builtinStates } from '../../../src/resources/index.js';

/** A state function's edit, as a function from bytes to bytes. */
export async function editOf(name: string, args) {
  const definition = builtinStates.get(name);
  const step = await definition.prepare(definition.schema.parse({ name: '/f', ...args }), { written: [] });
  const edit = await step.editFor();
  return async (bytes: Buffer) => {
    const result = await editBytes(bytes, edit, '\n');
    return 'kind' in result ? bytes : Buffer.from(result);
  };
}
