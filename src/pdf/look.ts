/** What the charts and the printed report share. */
import { formatMoney, formatPrice } from "../inventory/money.ts";

export const COLORS = {
  ink: "#1c2733",
  faint: "#5f6b78",
  rule: "#dde2e8",
  wash: "#f1f4f8",
  accent: "#2f6fb3",
  rest: "#aab6c3",
};

/** With thousands separators, since people read it. Figures in replies have none. */
export function printedMoney(amount: number, currency = ""): string {
  return withSeparators(formatMoney(amount, currency));
}

/** A unit price keeps the further decimals that it needs. */
export function printedPrice(price: number, currency: string): string {
  return withSeparators(formatPrice(price, currency));
}

function withSeparators(figure: string): string {
  return figure.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}
