/** What Homebox sends, and takes, for "no parent". */
export const NIL_ID = "00000000-0000-0000-0000-000000000000";

export function isUuid(text: string): boolean {
  return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);
}

export function idOrNone(id: string | null | undefined): string {
  return !id || id === NIL_ID ? "" : id;
}

/** Asset IDs are whole numbers, written with at least six digits and a dash after the third. Zero is none. */
export function formatAssetId(number: number): string {
  const digits = String(number).padStart(6, "0");
  return number > 0 ? `${digits.slice(0, 3)}-${digits.slice(3)}` : "";
}

/** Reads `000-042`, `#42` or `42`. */
export function assetNumber(text: string): number | undefined {
  return /^#?\d{1,12}(-\d{1,9})?$/.test(text) ? Number(text.replace(/\D/g, "")) : undefined;
}
