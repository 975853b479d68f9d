// What a test file started is ended after its last test, whether or not its tests got that far.
const pending: (() => unknown)[] = [];

export function afterThisFile(cleanUp: () => unknown) {
  pending.push(cleanUp);
}

export async function cleanUpFile() {
  for (const cleanUp of pending.splice(0).reverse()) await cleanUp();
}
