import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "vitest";
import { startHomebox } from "../support/homebox.ts";
import { exchange, type Step } from "./exchange.ts";
import { Translation } from "./translation.ts";

const FOLDER = new URL("../fixtures/recorded/", import.meta.url);

for (const name of readdirSync(FOLDER).filter((file) => file.endsWith(".json"))) {
  const { about, steps }: { about: string; steps: Step[] } = JSON.parse(readFileSync(new URL(name, FOLDER), "utf8"));

  test(`${name}: ${about}`, async ({ onTestFinished }) => {
    const homebox = await startHomebox();
    onTestFinished(homebox.close);
    const translation = new Translation({
      "<api-key>": homebox.apiKey,
      "<password>": homebox.password,
      "owner@example.com": homebox.username,
    });
    for (const [index, step] of steps.entries()) {
      if (step.waitMs) await sleep(homebox.real ? 3 * step.waitMs : step.waitMs);
      const answer = await exchange(homebox, translation.apply(step));
      translation.expectSame(step, answer, `step ${index}: ${step.method} ${step.path} ${step.note ?? ""}`);
      // The lockout holds for everyone at this address, so the next test would meet it.
      if (homebox.real && step.status === 429) await sleep(1000 * Number(step.responseHeaders?.["retry-after"]));
    }
  });
}
