import { leftEdge, runsOf, type TextStyle } from "./runs.ts";

/** A line of text as outlines, which need no font where they are drawn and cannot be taken for markup. */
export function svgText(text: string, x: number, baseline: number, style: TextStyle): string {
  let width = 0;
  let outlines = "";
  for (const { font, text: part } of runsOf(text, style.bold)) {
    const scale = style.size / font.unitsPerEm;
    const { glyphs, positions } = font.layout(part);
    for (const [at, { xOffset, yOffset, xAdvance }] of positions.entries()) {
      outlines += glyphs[at]?.path.transform(scale, 0, 0, -scale, width + xOffset * scale, -yOffset * scale).toSVG();
      width += xAdvance * scale;
    }
  }
  const left = leftEdge(x, width, style);
  return `<path transform="translate(${left} ${baseline})" fill="${style.color ?? "#000"}" d="${outlines}"/>`;
}
