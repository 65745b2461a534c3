import { expect, onTestFinished, test } from "vitest";
import { localDay } from "../../src/base/dates.ts";
import { startHomebox } from "../support/homebox.ts";
import { runCli } from "../support/server.ts";

test("doctor warns when the key in use is about to expire, and of no other key", async () => {
  const homebox = await startHomebox();
  onTestFinished(homebox.close);
  const keyFor = (days) => {
    const expiresAt = new Date(Date.now() + days * 86_400_000).toISOString();
    return homebox.api("POST", "/users/self/api-keys", { name: `For ${days} days`, expiresAt });
  };
  const doctor = ({ token }) => runCli(["doctor"], { ...homebox.env, HOMEBOX_API_KEY: token });
  const short = await keyFor(3);
  const long = await keyFor(300);
  const { code, stdout } = await doctor(short);
  expect(stdout).toContain(`warn  Key expiry   The key "For 3 days" expires on ${localDay(short.expiresAt)}.`);
  expect(code).toBe(0);
  expect((await doctor(long)).stdout).not.toContain("expires");
});
