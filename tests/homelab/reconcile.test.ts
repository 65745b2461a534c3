import fc from "fast-check";
import { expect, test } from "vitest";
import { macOf, macsIn, serialKey } from "../../src/homelab/reconcile/identity.ts";
import { fakeHomeAssistant, type Home } from "./fakes/home-assistant.ts";
import { fakeNut } from "./fakes/nut.ts";
import { fakePihole } from "./fakes/pihole.ts";
import { fakeUnifi } from "./fakes/unifi.ts";
import { homeboxWith, type Owned } from "./owned.ts";
import { labClient, using } from "./support.ts";

const mac = (last: number) => `00:11:22:33:44:${last.toString(16).padStart(2, "0")}`;
const wired = (last: number) => ({ connections: [["mac", mac(last)]] });

async function setUp(items: Owned[], home: Home, env = {}, places?: string[]) {
  const homebox = await homeboxWith(items, places);
  const client = await labClient({
    ...homebox.env,
    ...(await using(fakeHomeAssistant(home))).env,
    READONLY: "N",
    ...env,
  });
  const report = (args = {}) => client.text("inventory_reconcile", args);
  const apply = async (args = {}) =>
    client.text("items_edit", {
      confirm: /call items_edit with only the token.*confirm="(\w+)"$/s.exec(await report(args))?.[1],
    });
  return { ...client, homebox, report, apply };
}

test("a preview lapses when an item gains the MAC of a device that it would add", async () => {
  const { report, text, failure } = await setUp([{ name: "Telly" }], {
    devices: [{ id: "a", name: "TV", ...wired(1) }],
  });
  const confirm = /confirm="(\w+)"$/.exec(await report())?.[1];
  await text("items_edit", { ids: ["Telly"], set: { macAddress: mac(1).toUpperCase() } });
  expect(await failure("items_edit", { confirm })).toContain("lapsed");
});

test("four services' devices become one change, which a second run agrees with, and which can be undone", async () => {
  const clients = [
    { name: "tv-by-dhcp", macAddress: mac(1) },
    { name: "Visitor", macAddress: mac(9), access: { type: "GUEST" } },
    { name: "Phone", macAddress: "da:a1:19:00:00:01" },
    { name: "Remote", type: "VPN" },
  ];
  const seen = [
    ...Array.from({ length: 10 }, () => ({ mac: "ip-127.0.0.5" })),
    { mac: mac(8), name: "gone.lan", daysAgo: 200 },
    { mac: mac(1).toUpperCase() },
    { mac: mac(7), vendor: "Espressif" },
  ];
  const { homebox, report, apply, text } = await setUp(
    [
      { name: "Television", in: "Living Room/Cabinet", serialNumber: "tv 1000-2000" },
      { name: "Speaker", in: "Kitchen", mac: "Wi-Fi 0011.2233.4402" },
      { name: "Access point", in: "Study", serialNumber: "001122334403" },
    ],
    {
      devices: [
        { id: "tv", name: "TV", serial_number: "TV10002000", area: "living room" },
        { id: "tv2", name: "TV", serial_number: "TV10002000", ...wired(1) },
        { id: "speaker", name: "Speaker", serial_number: "SP-777-888", area: "Study", ...wired(2) },
        {
          id: "sensor",
          name: "Sensor",
          name_by_user: "Leak sensor",
          manufacturer: "Acme",
          model: "L1",
          area: "Cellar",
        },
        { id: "probe", name: "Probe", parent_device_id: "sensor" },
        { id: "sun", name: "Sun", entry_type: "service" },
      ],
    },
    {
      ...(await using(fakeUnifi({ Home: { devices: [{ name: "AP", macAddress: mac(3) }], clients } }))).env,
      PIHOLE_HOST: (await using(fakePihole({ devices: seen }))).address,
      NUT_HOST: (await using(fakeNut({ ups: { "device.model": "Back-UPS", "device.serial": "BU5550001" } }))).address,
    },
  );
  const before = await homebox.listing();
  expect(await report()).toMatch(
    /to add \(3\)[\s\S]*Cellar \(a new place\)[\s\S]*Speaker \| Kitchen → Study[\s\S]*serial SP-777-888/,
  );
  expect(await homebox.listing()).toEqual(before);

  const change = /change="(\w[^"]*)"/.exec(await apply())?.[1];
  expect(await homebox.listing()).toEqual([
    "Access point | Study | 001122334403",
    "Back-UPS |  | BU5550001",
    `Espressif device ${mac(7)} |  | `,
    "Leak sensor | Cellar | ",
    "Speaker | Study | SP-777-888",
    "Television | Cabinet | tv 1000-2000",
  ]);
  expect(await report()).toBe(
    "Nothing to change.\n17 devices seen, 6 matched to items. 11 ignored, being virtual or having no serial and no lasting MAC.",
  );

  const confirm = /confirm="(\w+)"/.exec(await text("changes_undo", { change }))?.[1];
  if (confirm) await text("changes_undo", { confirm });
  expect(await homebox.listing()).toEqual(before);
});

test("read-only, it reports and gives no token; nor can tools_read apply one", async () => {
  const home = { devices: [{ id: "a", name: "Plug", ...wired(1) }] };
  const reading = await setUp([], home, { READONLY: "Y" });
  expect(await reading.report()).toMatch(/^(?![\s\S]*confirm=)[\s\S]*Plug[\s\S]*READONLY=N/);
  const writing = await setUp([], home);
  const confirm = /confirm="(\w+)"/.exec(await writing.text("tools_read", { name: "inventory_reconcile" }))?.[1];
  await writing.failure("tools_read", { name: "items_edit", arguments: { confirm } });
  expect([...(await reading.homebox.listing()), ...(await writing.homebox.listing())]).toEqual([]);
});

const hue = { id: "d", name: "Lamp", manufacturer: "Signify", model_id: "LCA001", area: "Study" };
test.each<[string, Owned[], object[]]>([
  ["same maker and model", [{ name: "Bulb", manufacturer: "Philips", modelNumber: "lca-001" }], [hue]],
  ["same name", [{ name: "lamp" }], [hue]],
  [
    "same MAC, but a made-up one",
    [{ name: "Bulb", mac: "02:42:ac:11:00:02" }],
    [{ ...hue, connections: [["mac", "02:42:ac:11:00:02"]] }],
  ],
  [
    "same MAC, but another serial",
    [{ name: "Bulb", mac: mac(1), serialNumber: "OLD111" }],
    [{ ...hue, serial_number: "NEW222", ...wired(1) }],
  ],
  [
    "several items have its serial",
    ["A", "B"].map((name) => ({ name, serialNumber: "SN10001" })),
    [{ ...hue, serial_number: "SN10001" }],
  ],
  ["seen, but marked sold", [{ name: "Bulb", mac: mac(1), soldTo: "A neighbour" }], [{ ...hue, ...wired(1) }]],
  [
    "stands for several things",
    [{ name: "Bulbs", mac: mac(1), quantity: 4 }],
    [{ ...hue, serial_number: "SN10001", ...wired(1) }],
  ],
  ['but one is "Studdy"', [{ name: "Bulb", in: "Studdy", mac: mac(1) }], [{ ...hue, ...wired(1) }]],
  [
    "other devices report it too",
    [{ name: "Bulb", serialNumber: "BATCH7" }],
    [1, 2].map((at) => ({ id: `${at}`, serial_number: "BATCH7", ...wired(at) })),
  ],
])("left to the owner: %s", async (reason, items, devices) => {
  const reply = await (await setUp(items, { devices } as Home)).report();
  expect(reply).toMatch(/^Nothing to change/);
  expect(reply).toContain(reason);
});

test("a stand-in serial, or a short one from another maker, matches nothing", async () => {
  const { report } = await setUp(
    [
      { name: "Old box", serialNumber: "00000000" },
      { name: "Drill", serialNumber: "10052", manufacturer: "Bosch" },
    ],
    {
      devices: [
        { id: "a", name: "Plug", serial_number: "00000000" },
        { id: "b", name: "Hub", serial_number: "10052", manufacturer: "Acme" },
      ],
    },
  );
  expect(await report()).toMatch(/0 matched[\s\S]*to add \(2\)/);
});

test("a floor tells rooms of one name apart, and contents go along with their container", async () => {
  const { apply, report, homebox } = await setUp(
    [
      { name: "Rack", in: "Ground/Bath", mac: mac(1) },
      { name: "Switch", in: "Rack", mac: mac(2) },
      { name: "Fan", in: "Rack", mac: mac(3) },
    ],
    {
      floors: { Bath: "Upstairs" },
      devices: ["Bath", "Bath", "Ground"].map((area, at) => ({ id: `${at}`, name: "x", area, ...wired(at + 1) })),
    },
    {},
    ["Upstairs/Bath"],
  );
  expect(await report()).toContain("Rack | Ground/Bath → Upstairs/Bath");
  await apply();
  expect(await homebox.listing()).toEqual(["Fan | Ground | ", "Rack | Bath | ", "Switch | Rack | "]);
  expect(await report()).toMatch(/^Nothing to change/);
});

test("only and skip narrow the change, and the bulk limit holds", async () => {
  const devices = [1, 2, 3, 4].map((at) => ({
    id: `${at}`,
    name: `Device ${at}`,
    serial_number: `SERIAL-${at}`,
    ...wired(at),
  }));
  const items = [1, 2].map((at) => ({ name: `Item ${at}`, mac: mac(at) }));
  const { apply, report, failure, homebox } = await setUp(items, { devices }, { MAX_BULK_ACTION_ITEMS: "1" });
  expect(await report()).toContain("1 more");
  expect(await failure("inventory_reconcile", { skip: ["Devise 3"] })).toContain('Did you mean "Device 3"');
  await apply({ only: ["add"], skip: ["device 3"] });
  expect(await homebox.listing()).toEqual(["Device 4 |  | SERIAL-4", "Item 1 |  | ", "Item 2 |  | "]);
});

test("while Home Assistant cannot be asked, a bare MAC is not added", async () => {
  const pihole = await using(fakePihole({ devices: [{ mac: mac(1), name: "tv.lan" }] }));
  const { report } = await setUp([], {}, { HA_TOKEN: "expired", PIHOLE_HOST: pihole.address });
  expect(await report()).toMatch(/^Nothing to change[\s\S]*Incomplete: Home Assistant.*HA_TOKEN[\s\S]*tv .*not added/);
});

const some = <T>(...values: T[]) => fc.constantFrom<T | undefined>(undefined, ...values);
const serial = some("SERIAL-01", "serial01", "SERIAL-02", "S-03x", "0000");
const anyItem = fc.record({
  in: some("Study", "Hall/Shelf"),
  serialNumber: serial,
  mac: some(mac(1), mac(2), `${mac(2)}, ${mac(3)}`),
  modelNumber: some("M1"),
});
const anyDevice = fc.record({
  area: some("Study", "Hall", "Attic"),
  serial_number: serial,
  link: some(1, 2, 3, 4),
  model: some("M1"),
  manufacturer: some("A", "B"),
});
const cases = fc.sample(
  fc.tuple(fc.array(anyItem, { maxLength: 3 }), fc.array(anyDevice, { minLength: 2, maxLength: 6 })),
  { seed: 8, numRuns: 20 },
);

test.each(cases)("property: whatever is applied, a second run finds nothing (%#)", async (items, devices) => {
  const { apply, report } = await setUp(
    items.map((item, at) => ({ ...item, name: `Item ${at}` })),
    {
      devices: devices.map(({ link, ...device }, at) => ({
        ...device,
        id: `${at}`,
        name: `Device ${at}`,
        ...(link && wired(link)),
      })),
    },
  );
  const first = await report();
  if (first.includes("confirm=")) await apply();
  expect(await report(), first).toMatch(/^Nothing to change/);
});

test("MACs and serials as people and firmware write them", () => {
  expect(["00-11-22-33-44-0A", "0011.2233.440a", "00112233440A", "00 11 22 33 44 0A"].map(macOf)).toEqual(
    Array(4).fill(mac(10)),
  );
  expect(macsIn(`LAN: ${mac(1)} / Wi-Fi (${mac(2)})`)).toEqual([mac(1), mac(2)]);
  expect(["00:00:00:00:00:00", "ip-127.0.0.1", "00:11:22"].map(macOf)).toEqual(Array(3).fill(undefined));
  expect(["000000", "N/A", "To be filled by O.E.M.", "123456789", "FFFF-FFFF"].map(serialKey)).toEqual(
    Array(5).fill(undefined),
  );
});
