/** What people write that `Intl` does not, each with the sign that it stands for. */
const INFORMAL = {
  euro: "€",
  dollar: "$",
  us$: "USD",
  $us: "USD",
  tl: "TRY",
  fr: "CHF",
  sfr: "CHF",
  руб: "RUB",
  円: "JPY",
  元: "CNY",
};

interface Currency {
  code: string;
  hasCents: boolean;
}

let bySign: Map<string, Currency[]> | undefined;

function allSigns(): Map<string, Currency[]> {
  const signs = new Map<string, Currency[]>();
  for (const code of Intl.supportedValuesOf("currency")) {
    const format = new Intl.NumberFormat("en", { style: "currency", currency: code, currencyDisplay: "narrowSymbol" });
    const symbol = format.formatToParts(1).find(({ type }) => type === "currency")?.value ?? code;
    const currency = { code, hasCents: format.resolvedOptions().maximumFractionDigits !== 0 };
    for (const sign of new Set([code.toLowerCase(), symbol.toLowerCase()]))
      signs.set(sign, [...(signs.get(sign) ?? []), currency]);
  }
  for (const [word, sign] of Object.entries(INFORMAL)) signs.set(word, signs.get(sign.toLowerCase()) ?? []);
  return signs;
}

/** The currencies that a code, symbol or word can mean: one for `EUR`, many for `$`, none for `kg`. */
export function currenciesOf(sign: string): Currency[] {
  if (sign === "") return [];
  bySign ??= allSigns();
  const key = sign.toLowerCase().replace(/\.$/, "");
  // "Euros" is "euro", and "CA$" is one of the dollars.
  const plain = key.replace(/(?<=.{4})s$|^[a-z]{1,2}(?=\p{Sc})|(?<=\p{Sc})[a-z]{2}$/u, "");
  return bySign.get(key) ?? bySign.get(plain) ?? [];
}

/** The codes and symbols in an amount or a heading. */
export function signsIn(text: string): string[] {
  const words = text.match(/\d/.test(text) ? /[\p{L}\p{Sc}]+/gu : /\b[A-Z]{3}\b|\p{Sc}/gu) ?? [];
  return words.filter((word) => currenciesOf(word).length > 0);
}

/** Those that cannot mean this currency, by their code if they have just one. */
export function foreignAmong(signs: Iterable<string>, currency: string): string[] {
  const foreign = new Set<string>();
  for (const sign of signs) {
    const codes = currenciesOf(sign).map(({ code }) => code);
    if (!codes.includes(currency.toUpperCase())) foreign.add(codes.length === 1 ? codes.join() : sign);
  }
  return [...foreign];
}
