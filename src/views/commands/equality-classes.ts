/**
 * Returns a number for each list, such that two lists have the same number exactly if their JSON is equal. It
 * compares position by position, which is cheaper than serialising every list: a list is dropped as soon as it
 * differs from all others, and an item object that lists share is serialised once.
 */
export function equalityClasses(lists: readonly (readonly object[])[]): number[] {
  const classes = lists.map(() => 0);
  let count = 0;
  let groups = [[...lists.keys()]];
  for (let at = 0; groups.length > 0; at++) {
    const texts = new Map<object | undefined, string>([[undefined, '']]);
    const textAt = (member: number): string => {
      const item = lists[member]?.[at];
      let text = texts.get(item);
      if (text === undefined) texts.set(item, (text = JSON.stringify(item)));
      return text;
    };
    const undecided: number[][] = [];
    for (const group of groups) {
      for (const [text, members] of groupByText(group, textAt)) {
        if (text !== '' && members.length > 1) undecided.push(members);
        else for (const member of members) classes[member] = count;
        count++;
      }
    }
    groups = undecided;
  }
  return classes;
}

function groupByText(members: readonly number[], textOf: (member: number) => string): Map<string, number[]> {
  const byText = new Map<string, number[]>();
  for (const member of members) {
    const text = textOf(member);
    if (!byText.get(text)?.push(member)) byText.set(text, [member]);
  }
  return byText;
}
