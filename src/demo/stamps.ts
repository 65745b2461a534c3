export interface Row {
  id: string;
  createdAt: string;
  updatedAt: string;
}

/** Stamps that come faster than the clock ticks run ahead of it. A longer lead means that the clock was set back. */
const MAX_LEAD_MICROSECONDS = 1_000_000;

let latestMicroseconds = 0;

/** The time, later at each call. Like Homebox's, it is finer than a millisecond and has no trailing zeros. */
export function stamp(): string {
  const now = Date.now() * 1000;
  if (latestMicroseconds - now > MAX_LEAD_MICROSECONDS) latestMicroseconds = now;
  latestMicroseconds = Math.max(now, latestMicroseconds) + 1;
  const coarse = new Date(Math.floor(latestMicroseconds / 1000)).toISOString().slice(0, -1);
  return `${coarse}${String(latestMicroseconds % 1000).padStart(3, "0")}Z`.replace(/\.?0+Z$/, "Z");
}

/** Stamps differ in length, so they sort as text only without their zone. */
export function stampKey(time: string): string {
  return time.slice(0, -1);
}

/** Even on a new row the two stamps differ. */
export function newRow(): Row {
  return { id: crypto.randomUUID(), createdAt: stamp(), updatedAt: stamp() };
}

export function update<T extends Row>(row: T, changes: Partial<T> = {}): T {
  return Object.assign(row, changes, { updatedAt: stamp() });
}

export function daysFromNow(days: number): string {
  return new Date(Date.now() + days * 86_400_000).toISOString();
}

export function today(): string {
  return daysFromNow(0).slice(0, 10);
}
