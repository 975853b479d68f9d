const MOST_ENTRIES = 5000;
const MOST_CHARACTERS = 32 * 1024 * 1024;

/** A cache keyed by input text, as most hosts give a filter the same input. It is emptied when it is full. */
export class ResultCache<T> {
  private readonly results = new Map<string, T>();
  private characters = 0;

  get(text: string): T | undefined {
    return this.results.get(text);
  }

  set(text: string, result: T): T {
    this.characters += text.length;
    if (this.results.size >= MOST_ENTRIES || this.characters > MOST_CHARACTERS) {
      this.results.clear();
      this.characters = text.length;
    }
    this.results.set(text, result);
    return result;
  }
}
