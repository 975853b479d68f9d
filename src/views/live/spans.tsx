import { Text, type TextProps } from 'ink';
import { createContext, useContext, type ReactElement } from 'react';
import { clipLine } from '../text/columns.js';
import type { Line, Tone } from '../text/line.js';

export const Screen = createContext({ colour: false, columns: 80 });

function styleOf(tone: Tone | undefined): TextProps {
  if (tone === 'bold') return { bold: true };
  if (tone === 'dim') return { dimColor: true };
  return { color: tone };
}

/** The only component that puts text on the screen: one line, printable, and cut to the width. */
export function Spans({ line }: { readonly line: Line }): ReactElement {
  const { colour, columns } = useContext(Screen);
  return (
    <Text wrap="truncate-end">
      {clipLine(line, columns).map(({ text, tone }, i) => (
        <Text key={i} {...styleOf(colour ? tone : undefined)}>
          {text}
        </Text>
      ))}
    </Text>
  );
}
