import { expect, test } from "vitest";
import { fakeUnifi } from "./fakes/unifi.ts";
import { labClient, using } from "./support.ts";

const sites = {
  Home: {
    devices: [
      { name: "Gateway", macAddress: "74:ac:b9:00:00:01" },
      { name: "Loft AP", macAddress: "74:ac:b9:00:00:02", state: "OFFLINE", firmwareUpdatable: true },
    ],
    clients: Array.from({ length: 1450 }, (_, at) => ({ name: `client ${at}`, uplinkDeviceId: "device-0-1" })),
  },
  Cabin: {
    clients: [
      { name: "Laptop", type: "VPN" },
      { name: "Phone", macAddress: "00:11:22:33:44:55" },
      { name: "Phone", macAddress: "00:11:22:33:44:66" },
    ],
  },
};

test("every page of every site is read", async () => {
  const { json } = await labClient((await using(fakeUnifi(sites))).env);
  expect(await json("unifi_get_network_stats")).toMatchObject({
    devicesByState: { ONLINE: 1, OFFLINE: 1 },
    updatesAvailable: ["Loft AP"],
    clientsByType: { WIRELESS: 1452, VPN: 1 },
    clientsByDevice: { "Loft AP": 1450, other: 3 },
  });
  const { total, clients, leftOut } = await json("unifi_list_clients");
  expect([total, clients.length + leftOut.clients]).toEqual([1453, 1453]);
  expect((await json("unifi_list_clients", { q: "CLIENT 1449" })).clients).toMatchObject([{ via: "Loft AP" }]);
  expect((await json("unifi_list_devices")).devices).toHaveLength(2);
});

test("details are found by name or by a MAC in any spelling, and a tie is refused", async () => {
  const { json, failure } = await labClient((await using(fakeUnifi(sites))).env);
  expect(await json("unifi_get_device_details", { device_name: "loft ap" })).toMatchObject({
    uplink: "Gateway",
    statistics: { uptimeSec: 3600 },
    radios: [{ channel: 36 }],
  });
  expect(await json("unifi_get_client_details", { client_identifier: "0011.2233.4466" })).toMatchObject({
    site: "Cabin",
  });
  expect(await failure("unifi_get_client_details", { client_identifier: "Phone" })).toMatch(/44:55.*44:66/);
});

test("a refused key is named, and not shown", async () => {
  const { failure } = await labClient({ ...(await using(fakeUnifi(sites))).env, UNIFI_API_KEY: "an-old-key" });
  expect(await failure("unifi_list_devices")).toMatch(/^(?!.*an-old-key).*refused UNIFI_API_KEY/);
});
