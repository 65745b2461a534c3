import { COLORS } from "../../pdf/look.ts";
import { type Block, BODY, type Cell, FAINT, type Paragraph, row, STRONG } from "../pages/blocks.ts";
import { across, prose } from "../pages/parts.ts";
import type { Evidence } from "./evidence.ts";
import type { ClaimLine, Exhibit } from "./lines.ts";

const PHOTO_HEIGHT = 250;
const GUTTER = 14;
/** What a receipt leaves of its page for the line's heading and its own caption. */
const ROOM_FOR_HEADINGS = 84;

interface Picture {
  caption: Paragraph[];
  load(): Promise<Buffer>;
}

/** A line's photos, two to a row, and then its receipts, each page of them large enough to read. */
export function exhibitBlocks(
  line: ClaimLine,
  evidence: Map<Exhibit, Evidence>,
  { width, height }: { width: number; height: number },
): Block[] {
  const own = line.exhibits.filter(({ item }) => item === line.item);
  if (own.length === 0) return [];
  const photos: Picture[] = [];
  const others: Block[] = [];
  for (const exhibit of own) {
    const { leaves = [], pageCount = 0 } = evidence.get(exhibit) ?? {};
    if (exhibit.problem) others.push(across(captionOf(exhibit, `It cannot be shown. ${exhibit.problem}`), width, 6));
    for (const [at, leaf] of leaves.entries()) {
      const caption = captionOf(exhibit, pageNote(at + 1, leaves.length, pageCount));
      if ("text" in leaf) {
        others.push({ ...across(caption, width, 6), staysWithNext: true });
        others.push(...prose(leaf.text.split(/[\r\n]+/), BODY, width, 0));
      } else if (exhibit.file.type === "photo") photos.push({ caption, load: leaf.load });
      else others.push(pictureRow([{ caption, load: leaf.load }], width, height - ROOM_FOR_HEADINGS));
    }
  }
  const photoRows: Block[] = [];
  for (let at = 0; at < photos.length; at += 2) {
    photoRows.push(pictureRow(photos.slice(at, at + 2), (width - GUTTER) / 2, PHOTO_HEIGHT));
  }
  const title = `Line ${line.number}: ${line.item.name}`;
  const heading = across([[title, { ...STRONG, size: 11, color: COLORS.accent }, 1]], width, 12);
  return [
    { ...heading, staysWithNext: true, bookmark: title },
    ...[...photoRows, ...others].map((block) => ({ ...block, continues: heading })),
  ];
}

function captionOf({ number, file }: Exhibit, note: string): Paragraph[] {
  return [
    [`Exhibit ${number} (${file.type}): ${file.title}`, STRONG, 2],
    [note, FAINT, 2],
  ];
}

function pageNote(page: number, shown: number, pageCount: number): string {
  if (pageCount === 1) return "";
  return `Its page ${page} of ${pageCount}${shown < pageCount ? `. Only the first ${shown} are shown.` : ""}`;
}

/** Pictures side by side under their captions, each within `width` and `height`. */
function pictureRow(pictures: Picture[], width: number, height: number): Block {
  const cells = pictures.map(({ caption }, at): Cell => ({ x: at * (width + GUTTER), width, paragraphs: caption }));
  const captions = row(cells, { above: 4, below: 3 });
  return {
    height: captions.height + height + 6,
    loadPictures: () => Promise.all(pictures.map(({ load }) => load())),
    draw(pdf, jpegs) {
      captions.draw(pdf, []);
      for (const [at, { x }] of cells.entries()) {
        pdf.image(jpegs[at] as Buffer, x, captions.height, { fit: [width, height], align: "center", valign: "center" });
        pdf.rect(x, captions.height, width, height).lineWidth(0.5).stroke(COLORS.rule);
      }
    },
  };
}
