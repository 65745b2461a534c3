import type { EntitySummary } from "../../generated/types.ts";
import { Failure } from "../base/failure.ts";
import type { Homebox } from "./homebox.ts";

export const MAX_ITEMS = 100_000;
/** Homebox cuts a reply off after ten seconds, and a whole list in one piece costs memory. */
const PAGE_SIZE = 2500;
const MAX_PAGED_ATTEMPTS = 2;

/** One list never holds both items and places. */
export interface Selection {
  isLocation: boolean;
  onlyWithPhoto?: boolean;
  /** A custom field and its text, as `NAME=TEXT`. */
  fields?: [string];
}

export interface Page {
  rows: EntitySummary[];
  total: number;
}

/** The most recently changed rows, newest first, and how many there are in all. */
export function listNewest(homebox: Homebox, isLocation: boolean, count: number): Promise<Page> {
  return listPage(homebox, { isLocation }, { orderBy: "updatedAt", page: 1, pageSize: count });
}

/** Hands over every row, archived ones too, a page at a time, and returns their ids. */
export async function listAll(
  homebox: Homebox,
  selection: Selection,
  onPage: (rows: EntitySummary[]) => void,
): Promise<Set<string>> {
  for (let attempt = 1; ; attempt++) {
    const ids = new Set<string>();
    const totals = new Set<number>();
    // A create or delete between two pages shifts the rest. If that keeps happening, we ask for the list unpaged.
    const isUnpaged = attempt > MAX_PAGED_ATTEMPTS;
    for (let page = 1; ; page++) {
      const paging = isUnpaged ? {} : { orderBy: "createdAt" as const, page, pageSize: PAGE_SIZE };
      const { rows, total } = await listPage(homebox, selection, paging);
      totals.add(total);
      for (const row of rows) ids.add(row.id);
      onPage(rows);
      if (isUnpaged || (page === 1 && rows.length < PAGE_SIZE)) return ids;
      if (rows.length < PAGE_SIZE || ids.size === total) break;
    }
    if (totals.size === 1 && totals.has(ids.size)) return ids;
  }
}

async function listPage(
  homebox: Homebox,
  selection: Selection,
  paging: { orderBy?: "createdAt" | "updatedAt"; page?: number; pageSize?: number },
): Promise<Page> {
  const { items, total } = await homebox.api.getEntities({ ...selection, ...paging, includeArchived: true });
  if (total > MAX_ITEMS) {
    throw new Failure(`This collection holds ${total} items, and homebox-mcp handles at most ${MAX_ITEMS}.`);
  }
  return { rows: items ?? [], total };
}
