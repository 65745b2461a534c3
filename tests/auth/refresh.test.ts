import { afterEach, expect, test, vi } from "vitest";
import { eventually } from "../support/waiting.ts";
import { keyNames, refresh, register, signIn, startRemote, statusWith } from "./fixture.ts";

afterEach(() => vi.useRealTimers());

const later = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);

async function renew(remote, tokens) {
  return { clientId: tokens.clientId, ...(await refresh(remote, tokens)) };
}

test("a just-spent refresh token gives the current one, also after a restart", async () => {
  const remote = await startRemote();
  const first = await signIn(remote);
  later(0);
  const parallel = await Promise.all([1, 2, 3].map(() => renew(remote, first)));
  expect(new Set(parallel.map((tokens) => tokens.refresh_token)).size).toBe(1);
  for (const tokens of parallel) expect(await statusWith(remote, tokens)).toBe(200);
  const newest = await renew(remote, parallel[0]);
  await remote.restart();
  later(29);
  expect((await renew(remote, first)).refresh_token).toBe(newest.refresh_token);
  later(3600);
  expect(await statusWith(remote, await renew(remote, newest))).toBe(200);
});

test("after the grace, which repeats do not extend, a spent token ends the grant and its key", async () => {
  const remote = await startRemote();
  const first = await signIn(remote);
  later(0);
  const second = await renew(remote, first);
  later(20);
  expect(await statusWith(remote, await renew(remote, first))).toBe(200);
  later(11);
  expect((await renew(remote, first)).error).toBe("invalid_grant");
  expect(await statusWith(remote, second)).toBe(401);
  expect((await renew(remote, second)).error).toBe("invalid_grant");
  await eventually(async () => expect(await keyNames(remote.homebox)).toEqual([]));
});

test("two holders who both refreshed within the grace cannot both go on", async () => {
  const remote = await startRemote();
  const first = await signIn(remote);
  const one = await renew(remote, first);
  const other = await renew(remote, first);
  const ahead = await renew(remote, one);
  later(60);
  expect((await renew(remote, other)).error).toBe("invalid_grant");
  expect(await statusWith(remote, ahead)).toBe(401);
});

test("a spent token ends the grant however many have followed it", async () => {
  const remote = await startRemote();
  const firsts = [await signIn(remote), await signIn(remote)];
  for (const spent of [firsts[0], await renew(remote, firsts[1])]) {
    let newest = spent;
    for (let count = 0; count < 55; count++) newest = await renew(remote, newest);
    later(60);
    expect(await statusWith(remote, newest)).toBe(200);
    expect((await renew(remote, spent)).error).toBe("invalid_grant");
    expect(await statusWith(remote, newest)).toBe(401);
  }
});

test("an unknown token, or another client's, gets nothing and ends nothing", async () => {
  const remote = await startRemote();
  const first = await signIn(remote);
  const second = await renew(remote, first);
  const { client_id: clientId } = await register(remote);
  for (const wrong of [{ clientId }, { refresh_token: "unknown" }, { refresh_token: "unknown.grant" }]) {
    expect((await renew(remote, { ...first, ...wrong })).error).toBe("invalid_grant");
  }
  expect(await statusWith(remote, await renew(remote, second))).toBe(200);
});

test("each refresh token lasts 90 days from its own issue", async () => {
  const remote = await startRemote();
  let tokens = await signIn(remote);
  for (const days of [89, 89]) {
    later(days * 86_400);
    tokens = await renew(remote, tokens);
    expect(await statusWith(remote, tokens)).toBe(200);
  }
  later(91 * 86_400);
  expect((await renew(remote, tokens)).error).toBe("invalid_grant");
});
