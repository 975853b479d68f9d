import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Picture, Row } from '../picture.js';
import { RowLine } from './row-line.js';

/** Lays out a picture: the header at the top, the footer at the bottom, and the body between them. */
export function Frame({ picture }: { readonly picture: Picture }): ReactElement {
  const { columns, height, header, body, footer } = picture;
  const lines = (rows: readonly Row[]): ReactElement[] =>
    rows.map((row, i) => <RowLine key={i} row={row} columns={columns} />);
  return (
    <Box flexDirection="column" width={columns} height={height}>
      {lines(header)}
      <Box flexDirection="column" flexGrow={1}>
        {lines(body)}
      </Box>
      {lines(footer)}
    </Box>
  );
}
