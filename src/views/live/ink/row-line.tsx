import { Box, Text, type TextProps } from 'ink';
import { memo, type ReactElement } from 'react';
import { clipLine, widthOf } from '../../text/columns.js';
import { spanOf, type Line, type Tone } from '../../text/line.js';
import type { Row } from '../picture.js';

interface Props {
  readonly row: Row;
  readonly columns: number;
}

/** A row's `aside` is left out if it needs this share of the width, or more. */
const ASIDE_SHARE = 0.45;

/** Renders one row, escaped and cut to the width. All text in the live view goes through this component. */
export const RowLine = memo(
  ({ row: { line, aside = [], selected = false }, columns }: Props): ReactElement => {
    const wanted = aside.reduce((sum, part) => sum + widthOf(spanOf(part).text), 0);
    const taken = wanted > 0 && wanted < columns * ASIDE_SHARE ? wanted + 1 : 0;
    return (
      <Box height={1} flexShrink={0} justifyContent="space-between">
        <Spans line={line} columns={columns - taken} bold={selected} />
        {taken > 0 && <Spans line={aside} columns={wanted} />}
      </Box>
    );
  },
  (before, after) => JSON.stringify(before) === JSON.stringify(after),
);

/**
 * Renders each span as its own `Text`, because Ink measures short, repeated texts much faster than whole lines.
 */
function Spans({ line, columns, bold }: { line: Line; columns: number; bold?: boolean }): ReactElement {
  return (
    <Box flexShrink={0}>
      {clipLine(line, columns).map(({ text, tone }, i) => (
        <Text key={i} bold={bold && tone !== 'dim'} {...styleOf(tone)}>
          {text}
        </Text>
      ))}
    </Box>
  );
}

function styleOf(tone: Tone | undefined): TextProps {
  if (tone === 'bold') return { bold: true };
  if (tone === 'dim') return { dimColor: true };
  return { color: tone };
}
