export function rounded(value: number, decimals = 1): number {
  return Number(value.toFixed(decimals));
}

export function megabytes(bytes: number | undefined): number | undefined {
  return bytes === undefined ? undefined : rounded(bytes / 1e6);
}
