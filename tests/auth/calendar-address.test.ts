import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import ICAL from "ical.js";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../support/client.ts";
import { connectWith, postForm, signIn, startRemote } from "./fixture.ts";

const items = [
  { name: "Saw", warrantyExpires: "2031-01-01", warrantyDetails: "Code 4711", serialNumber: "SN-4711" },
  { name: "Pills", fields: { "Use by": "2030-02" } },
  { name: "Jam", fields: { Expires: "soon" } },
  { name: "Tea", fields: { Expires: "0027-05-01" } },
  { name: "Drill", fields: { "Lent to": "Sam", "Due back": "2030-01-03" } },
  { name: "Boiler", maintenance: [{ name: "Service", completedDate: "2026-03-05", description: "Repeats yearly" }] },
  { name: "Old TV", warrantyExpires: "2031-01-01", soldPrice: 5 },
].map((item) => ({ ...item, ref: item.name, location: "Shed" }));
const homebox = { household: { locations: ["Shed"], items } };
const OWNER = { access_token: "a-long-token-for-the-owner" };

const addressIn = (reply: string) => /https?:\S+\.ics/.exec(reply)[0];
const eventsIn = (text: string) =>
  new ICAL.Component(ICAL.parse(text)).getAllSubcomponents("vevent").map((event) => new ICAL.Event(event));

async function start(options = {}) {
  const remote = await startRemote({ MCP_AUTH_TOKEN: OWNER.access_token, READONLY: "Y" }, { homebox, ...options });
  const restart = (changes = {}) => remote.restart({ ...remote.homebox.env, ...changes });
  await restart();
  const subscribe = async (tokens, args = {}) => (await connectWith(remote, tokens)).text("calendar_subscribe", args);
  const statusOf = async (address: string, init = {}) => (await remote.fetch(address, init)).status;
  return { remote, restart, subscribe, statusOf };
}

test("the feed holds names, kinds and dates and no more, reminds in the morning, and follows Homebox", async () => {
  const { remote, subscribe } = await start({ path: "/homebox", strip: "/homebox" });
  const address = addressIn(await subscribe(await signIn(remote)));
  const response = await remote.fetch(address);
  const text = await response.text();
  expect(response.headers.get("content-type")).toBe("text/calendar; charset=utf-8");
  expect(response.headers.get("cache-control")).toBe("no-store");
  const remindersOf = ({ component }) =>
    component.getAllSubcomponents("valarm").map((alarm) => `${alarm.getFirstPropertyValue("trigger")}`);
  expect(eventsIn(text).map((event) => [event.summary, `${event.startDate}`, ...remindersOf(event)])).toEqual([
    ["Warranty ends: Saw", "2031-01-01", "-P13DT15H"],
    ["Expires in 2030-02: Pills", "2030-02-28", "-P6DT15H", "PT9H"],
    ["Service: Boiler", "2027-03-05", "PT9H"],
    ["Due back: Drill", "2030-01-03", "PT9H"],
  ]);
  expect(text).not.toMatch(/Shed|Code 4711|SN-|Sam|http/);

  await remote.homebox.edit(remote.homebox.refs.Saw, { warrantyExpires: "2032-03-04" });
  const first = async () => eventsIn(await (await remote.fetch(address)).text())[0];
  await expect.poll(async () => `${(await first()).startDate}`, { timeout: 5000 }).toBe("2032-03-04");
  expect((await first()).uid).toBe(eventsIn(text)[0].uid);
});

test("an address opens only its calendar, is stored as a hash, and ends when replaced or revoked", async () => {
  const { remote, subscribe, statusOf } = await start();
  const first = addressIn(await subscribe(OWNER));
  const token = /([\w-]+)\.ics/.exec(first)[1];
  const folder = join(remote.dataDir, "calendars");
  const [file] = await readdir(folder);
  expect(file + (await readFile(join(folder, file), "utf8"))).not.toContain(token.slice(-20));
  expect(await statusOf(first)).toBe(200);
  expect(await statusOf(first, { method: "PUT" })).toBe(404);
  expect(await statusOf(first.replace(token.slice(-8), "A".repeat(8)))).toBe(404);
  expect(await statusOf(remote.endpoint, { headers: { authorization: `Bearer ${token}` } })).toBe(401);

  const reply = await subscribe(OWNER);
  expect(reply).toContain("earlier address no longer works");
  expect([await statusOf(first), await statusOf(addressIn(reply))]).toEqual([404, 200]);
  expect(await subscribe(OWNER, { revoke: true })).toContain("has ended");
  expect(await statusOf(addressIn(reply))).toBe(404);
  expect(await subscribe(OWNER, { revoke: true })).toContain("You have no calendar address");
});

test("the owner's address outlives a restart, but not a change of MCP_AUTH_TOKEN", async () => {
  const { restart, subscribe, statusOf } = await start();
  const address = addressIn(await subscribe(OWNER));
  await restart();
  expect(await statusOf(address)).toBe(200);
  for (const MCP_AUTH_TOKEN of ["another-long-token-for-the-owner", ""]) {
    await restart({ MCP_AUTH_TOKEN });
    expect(await statusOf(address)).toBe(404);
  }
});

test("a person's address outlives a restart, and ends with their sign-in", async () => {
  const { remote, restart, subscribe, statusOf } = await start();
  const tokens = await signIn(remote);
  const address = addressIn(await subscribe(tokens));
  await restart({ MCP_OAUTH_USERS: "someone.else@example.com" });
  expect(await statusOf(address)).toBe(404);
  await restart();
  expect(await statusOf(address)).toBe(200);
  await postForm(remote, "revoke", { client_id: tokens.clientId, token: tokens.refresh_token });
  expect(await statusOf(address)).toBe(404);
});

test("each collection has an address of its own", async () => {
  const { remote, subscribe } = await start();
  await remote.homebox.api("POST", "/groups", { name: "Cabin" });
  const addresses = [await subscribe(OWNER), await subscribe(OWNER, { collection: "Cabin" })].map(addressIn);
  const feeds = await Promise.all(addresses.map(async (address) => (await remote.fetch(address)).text()));
  expect(feeds.map((feed) => eventsIn(feed).length)).toEqual([4, 0]);
  expect(feeds[1]).toContain("X-WR-CALNAME:Cabin");
});

test("with Homebox down the feed fails, so that a phone keeps its events", async () => {
  const { remote, subscribe } = await start({ homebox: { ...homebox, standIn: true } });
  const address = addressIn(await subscribe(OWNER));
  await remote.homebox.close();
  const response = await remote.fetch(address);
  expect([response.status, await response.text()]).toEqual([503, "The calendar cannot be read just now."]);
});

test("over stdio it points to the calendar file", async () => {
  const server = await connect();
  onTestFinished(server.close);
  await expect(server.text("calendar_subscribe")).rejects.toThrow("reporting_export format=ics");
});
