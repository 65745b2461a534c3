import type { Call, Routes } from "../call.ts";

export const CURRENCIES = Intl.supportedValuesOf("currency");

function currencyView(code: string): object {
  const format = new Intl.NumberFormat("en", { style: "currency", currency: code, currencyDisplay: "narrowSymbol" });
  return {
    name: new Intl.DisplayNames("en", { type: "currency" }).of(code),
    code,
    local: new Intl.DisplayNames("en", { type: "region" }).of(code.slice(0, 2)),
    symbol: format.formatToParts(0).find(({ type }) => type === "currency")?.value,
    decimals: format.resolvedOptions().maximumFractionDigits,
  };
}

export const statusRoutes: Routes<Call> = {
  "GET /status": ({ store: { settings } }) => ({
    health: true,
    versions: null,
    title: "Homebox",
    message: "A stand-in that keeps everything in memory",
    build: { version: settings.version, commit: "", buildTime: "" },
    latest: { version: "", date: "" },
    demo: false,
    allowRegistration: true,
    labelPrinting: false,
    oidc: { enabled: !settings.localLogin, buttonText: "Sign in with OIDC", allowLocal: settings.localLogin },
    telemetry: { enabled: false },
  }),

  "GET /currencies": () => CURRENCIES.map(currencyView),
};
