const CELL = { width: 8.4, height: 20 };
const MARGIN = 18;
const BACKGROUND = '#14171c';
const FOREGROUND = '#d8dee9';
const COLOURS = { 31: '#f47067', 32: '#6bc46d', 33: '#e3b341', 35: '#dcaaf5', 36: '#56d4dd' };
const FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const round = (number) => Number(number.toFixed(1));

/** Draws a screen that tmux captured, with its colour codes, as SVG. Every character must be one column wide. */
export function svgOf(screen, columns) {
  const lines = screen.trimEnd().split('\n');
  let style = {};
  const shapes = lines.flatMap((line, row) => {
    let column = 0;
    return line.split(/\x1b\[([\d;]*)m/).flatMap((part, i) => {
      if (i % 2 === 1) {
        style = part.split(';').map(Number).reduce(restyled, style);
        return [];
      }
      // Position each run of characters by its column, because a symbol from a fallback font may have another
      // width.
      const runs = [...part.matchAll(/━+|┄+|[!-~]+(?: [!-~]+)*|\S/gu)];
      const start = column;
      column += part.length;
      return runs.map((run) => shapeOf(run[0], start + run.index, row, style));
    });
  });
  const width = round(columns * CELL.width + 2 * MARGIN);
  const height = lines.length * CELL.height + 2 * MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONTS}" font-size="14">`,
    `<rect width="100%" height="100%" rx="8" fill="${BACKGROUND}"/>`,
    ...shapes,
    '</svg>\n',
  ].join('\n');
}

function restyled(style, code) {
  if (code === 0) return {};
  if (code === 1) return { ...style, bold: true };
  if (code === 2) return { ...style, dim: true };
  if (code === 22) return { colour: style.colour };
  return code >= 30 && code <= 39 ? { ...style, colour: COLOURS[code] } : style;
}

function shapeOf(text, column, row, { colour = FOREGROUND, bold, dim }) {
  const [x, y] = [round(MARGIN + column * CELL.width), MARGIN + row * CELL.height];
  const length = round(text.length * CELL.width);
  const faded = dim ? ' opacity=".6"' : '';
  if (/^[━┄]/.test(text)) {
    const stroke = text.startsWith('━') ? 'stroke-width="3"' : 'stroke-dasharray="1.4"';
    return `<path d="M${x} ${y + 10}h${length}" stroke="${colour}" ${stroke}${faded}/>`;
  }
  const weight = bold ? ' font-weight="bold"' : '';
  return `<text x="${x}" y="${y + 15}" textLength="${length}" fill="${colour}"${weight}${faded}>${escaped(text)}</text>`;
}
