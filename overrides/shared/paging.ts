/** Which rows of a longer list these are, and how to get more. `wanted` rows were due, and `shown` fitted. */
export function pagingNote(total: number, skipped: number, shown: number, limit: number, wanted = shown): string {
  if (shown === total || limit === 0) return "";
  if (shown === 0) return ` There is no such page: the last is ${Math.ceil(total / limit)}.`;
  const next =
    shown < wanted
      ? `; more do not fit, so page with limit=${shown}`
      : skipped + shown < total
        ? `; page=${skipped / limit + 2} for more`
        : "";
  return ` Showing ${skipped + 1}-${skipped + shown}${next}.`;
}
