// The speed and memory that the project aims for. The memory targets apply at these sizes.
export const TARGET_ITEMS = 2000;
export const TARGET_PHOTOS = 500;
export const MIN_START_SPEEDUP = 4;
export const MAX_MEMORY_MB = 160;
export const MAX_INSURER_PDF_MB = 450;
/** For any grouped total, by the number of items. */
export const MAX_GROUPING_MS: Record<number, number> = { 2000: 10, 20000: 30 };

export function verdict(target: string, isMet: boolean): string {
  return `(target: ${target}, ${isMet ? "met" : "MISSED"})`;
}
