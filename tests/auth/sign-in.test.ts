import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { addressOf } from "../../src/auth/limits.ts";
import { apiFor } from "../support/homebox.ts";
import { startProxy } from "../support/proxy.ts";
import {
  authorize,
  browserOf,
  keyNames,
  passwordOf,
  redeem,
  register,
  signIn,
  startRemote,
  statusWith,
} from "./fixture.ts";

afterEach(() => vi.useRealTimers());

/** Wrong passwords go to the stand-in only: a real Homebox would lock out other tests. */
const STAND_IN = { homebox: { standIn: true } };

async function openPage(remote, metadata, params, headers) {
  return authorize(remote, (await register(remote, metadata)).client_id, params, headers);
}

describe("the page", () => {
  test("names the client, as text, and where it redirects, and cannot be framed", async () => {
    const { text, headers } = await openPage(await startRemote(), { client_name: "<b>Helper</b>\u202e" });
    expect(text).toContain("<bdi>&#60;b&#62;Helper&#60;/b&#62;</bdi>");
    expect(text).toContain("<strong>assistant.example</strong>");
    expect(text).toContain('value="read" checked');
    expect(headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
  });

  test("offers writing only where the server and the client both want it", async () => {
    const offers = async (env, scope) =>
      (await openPage(await startRemote(env), {}, { scope })).text.includes('value="write"');
    expect(await offers({}, "unknown offline_access")).toBe(true);
    expect(await offers({}, "inventory:read")).toBe(false);
    expect(await offers({ READONLY: "Y" }, "inventory:write")).toBe(false);
  });

  test("tells the client when the person cancels", async () => {
    const { back } = await (await openPage(await startRemote())).submit({ answer: "deny" });
    expect(Object.fromEntries(back.searchParams)).toMatchObject({
      error: "access_denied",
      iss: "https://mcp.example.com",
    });
  });

  test("works only in the browser that opened it, and only from itself", async () => {
    const remote = await startRemote();
    const page = await openPage(remote);
    const elsewhere = await browserOf(remote)(page.address);
    expect((await elsewhere.submit(passwordOf(remote.homebox))).status).toBe(400);
    expect(
      (await page.submit(passwordOf(remote.homebox), { headers: { origin: "https://other.example" } })).status,
    ).toBe(403);
    expect(await keyNames(remote.homebox)).toEqual([]);
  });

  test("says what was wrong, keeps the email, and echoes no secret", async () => {
    const remote = await startRemote({}, STAND_IN);
    const page = await openPage(remote);
    const { text } = await page.submit({ email: '"me"@example.com', password: "not-this-one" });
    expect(text).toContain("The email or password is wrong.");
    expect(text).toContain('value="&#34;me&#34;@example.com"');
    expect(text + remote.server.stderr()).not.toContain("not-this-one");
    expect((await page.submit({ apiKey: "hb_wrong" })).text).toContain("does not accept that API key");
    expect((await page.submit({ email: "me@example.com" })).text).toContain("Enter your email and password");
    await remote.homebox.close();
    const down = await page.submit({ apiKey: remote.homebox.apiKey });
    expect(down.text).toContain("Homebox is not answering");
    expect(down.text).not.toContain(remote.homebox.url);
  });

  test("makes one key when Allow is tapped several times", async () => {
    const remote = await startRemote();
    const { client_id } = await register(remote);
    const page = await authorize(remote, client_id);
    const taps = await Promise.all([1, 2, 3].map(() => page.submit(passwordOf(remote.homebox))));
    expect(await keyNames(remote.homebox)).toHaveLength(1);
    expect(taps.map(({ text }) => text).join()).not.toContain("failed");
    const { back } = taps.find((tap) => tap.back);
    expect(await statusWith(remote, await redeem(remote, client_id, back))).toBe(200);
  });

  test("reports no failure to someone who comes back to it after signing in", async () => {
    const remote = await startRemote();
    const page = await openPage(remote);
    await page.submit(passwordOf(remote.homebox));
    expect((await page.submit(passwordOf(remote.homebox))).text).toContain("You have already signed in");
    expect(await keyNames(remote.homebox)).toHaveLength(1);
    await remote.restart();
    for (const address of [page.address, page.address.replace("sign-in", "authorize")]) {
      const { text } = await browserOf(remote)(address);
      expect(text).toContain("This page is closed");
      expect(text).not.toContain("failed");
    }
  });

  test("holds no attempt against someone while Homebox is down", async () => {
    const remote = await startRemote();
    const proxy = await startProxy(remote.homebox.url);
    onTestFinished(proxy.close);
    await remote.restart({ HOMEBOX_URL: proxy.url });
    const page = await openPage(remote);
    const attempt = () => page.submit(passwordOf(remote.homebox));
    proxy.setRule(({ path }) => path.endsWith("/login") && { status: 502, html: true });
    for (let count = 0; count < 10; count++) expect((await attempt()).status).toBe(503);
    proxy.setRule();
    await proxy.down();
    for (let count = 0; count < 4; count++) expect((await attempt()).status).toBe(503);
    await proxy.up();
    expect((await attempt()).back.searchParams.has("code")).toBe(true);
  });

  test("sends people to an API key where Homebox has single sign-on only", async () => {
    const remote = await startRemote({}, { homebox: { localLogin: false } });
    await expect(signIn(remote)).rejects.toThrow("takes no passwords");
    expect(await statusWith(remote, await signIn(remote, { apiKey: ` ${remote.homebox.apiKey}\n` }))).toBe(200);
  });
});

describe("strangers guessing passwords", () => {
  const guess = (page, remote) => page.submit({ email: remote.homebox.username, password: "guess" });
  const from = (address) => ({ "x-test-visitor": address });

  test("cannot lock the owner out of Homebox, or of signing in with a key", async () => {
    const remote = await startRemote({}, STAND_IN);
    const pages = await Promise.all(
      Array.from({ length: 20 }, (_, index) => openPage(remote, {}, {}, from(`198.51.100.${index}`))),
    );
    const tried = async () =>
      (await Promise.all(pages.map((page) => guess(page, remote)))).filter(({ status }) => status === 401).length;
    for (const [seconds, reachHomebox] of [
      [0, 3],
      [50, 0],
      [16, 3],
      [66, 3],
    ]) {
      vi.setSystemTime(Date.now() + seconds * 1000);
      expect(await tried()).toBe(reachHomebox);
    }
    const { username, password, url, apiKey } = remote.homebox;
    await expect(apiFor(url)("POST", "/users/login", { username, password })).resolves.toHaveProperty("token");
    expect(await statusWith(remote, await signIn(remote, { apiKey }))).toBe(200);
  });

  test("run out of tries by their forwarded address, which leaves passwords open to others", async () => {
    const remote = await startRemote({}, STAND_IN);
    const page = await openPage(remote, {}, {}, from("198.51.100.7"));
    for (let attempt = 0; attempt < 10; attempt++) {
      expect((await guess(page, remote)).status).toBe(401);
      vi.setSystemTime(Date.now() + 66_000);
    }
    for (let attempt = 0; attempt < 4; attempt++)
      expect((await guess(page, remote)).text).toContain("too many failed attempts");
    expect(await statusWith(remote, await signIn(remote))).toBe(200);
  });

  test.each([
    ["127.0.0.1", "1.1.1.1, 2.2.2.2", "2.2.2.2"],
    ["::ffff:172.18.0.3", "1.1.1.1, 2.2.2.2, 10.0.0.5", "2.2.2.2"],
    ["3.3.3.3", "1.1.1.1", "3.3.3.3"],
    ["::ffff:3.3.3.3", undefined, "3.3.3.3"],
    ["127.0.0.1", "2a00:1:2:3:4:5:6:7", "2a00:1:2:3::/64"],
    ["2a00:1:2:3::9", undefined, "2a00:1:2:3::/64"],
    ["64:ff9b::102:304", undefined, "64:ff9b::102:304"],
    ["127.0.0.1", "nonsense, 192.168.1.9", "192.168.1.9"],
    ["127.0.0.1", undefined, "127.0.0.1"],
  ])("a request from %s forwarded for %s counts against %s", (remoteAddress, forwarded, address) => {
    expect(addressOf({ socket: { remoteAddress }, headers: { "x-forwarded-for": forwarded } })).toBe(address);
  });
});

test("one address can register only so many clients, and those signed in are not affected", async () => {
  const remote = await startRemote();
  const tokens = await signIn(remote);
  const results = await Promise.all(Array.from({ length: 70 }, () => register(remote)));
  expect(results.filter(({ error }) => error === "temporarily_unavailable")).toHaveLength(12);
  expect(await statusWith(remote, tokens)).toBe(200);
});
