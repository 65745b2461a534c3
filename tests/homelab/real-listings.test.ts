import { expect, test } from "vitest";
import { fakeDocker } from "./fakes/docker.ts";
import { fakeHomeAssistant } from "./fakes/home-assistant.ts";
import { fakeNut } from "./fakes/nut.ts";
import { fakeUnifi } from "./fakes/unifi.ts";
import { homeboxWith } from "./owned.ts";
import { fileWith, labClient, using } from "./support.ts";

async function clientOf(env) {
  return labClient({ ...(await homeboxWith([])).env, READONLY: "N", ...env });
}

async function nutEnv(name, units) {
  return { [`NUT_${name}_HOST`]: `127.0.0.1:${(await using(fakeNut(units))).port}` };
}

test("UniFi devices with no id stay apart, and an offline one is down", async () => {
  const devices = [
    { id: undefined, name: "Old gateway", macAddress: "00:11:22:33:44:01", state: "OFFLINE" },
    { id: undefined, name: "Gateway", macAddress: "00:11:22:33:44:02" },
  ];
  const unifi = await using(fakeUnifi({ Home: { devices, clients: [{ name: "Printer" }] } }));
  const { text, json } = await clientOf(unifi.env);
  expect(await text("homelab_status")).toMatch(/^1 down, 0 degraded, 2 up\.\nDOWN UniFi Old gateway: offline/);
  expect((await json("unifi_list_clients")).clients[0].via).toBeUndefined();
  expect(await json("unifi_get_device_details", { device_name: "Gateway" })).toMatchObject({ state: "ONLINE" });
});

test.each([
  [{ health: "unhealthy" }, "DEGRADED.*app: Up 2 hours \\(unhealthy\\)"],
  [{ health: "healthy" }, "UP"],
  [{ state: "exited", status: "Exited (137) 1 hour ago", outOfMemory: true }, "DEGRADED.*out of memory"],
  [{ state: "exited", status: "Exited (137) 1 hour ago" }, "UP"],
])("a container with %j is %s", async (facts, wanted) => {
  const docker = await using(fakeDocker([{ name: "app", ...facts }]));
  const { text } = await clientOf({ DOCKER_SERVER1_ENDPOINT: docker.url });
  expect(await text("homelab_status")).toMatch(new RegExp(`^${wanted}`, "m"));
});

test("visitors' phones and virtual machines are not proposed", async () => {
  const devices = [
    { id: "a", name: "Visitor", model: "Tracked device", connections: [["mac", "da:a1:19:00:00:01"]] },
    { id: "b", name: "Mail guest", connections: [["mac", "bc:24:11:00:00:01"]] },
    { id: "c", name: "Build guest", model: "VM" },
    { id: "d", name: "Thermometer", connections: [["bluetooth", "e6:00:00:00:00:01"]] },
  ];
  const clients = [{ name: "Windows guest", macAddress: "00:15:5D:00:00:01" }];
  const home = await using(fakeHomeAssistant({ devices }));
  const { text } = await clientOf({ ...home.env, ...(await using(fakeUnifi({ Home: { clients } }))).env });
  expect(await text("inventory_reconcile")).toMatch(/5 devices seen.* 4 ignored.*\n.*to add \(1\):\n- Thermometer/);
});

test("a device is up only on a sign of life", async () => {
  const devices = ["Plug", "Phone", "Bridge"].map((name) => ({ id: name, name }));
  const states = {
    "switch.plug": { state: "unavailable", device: "Plug" },
    "button.plug_restart": { state: "unknown", device: "Plug" },
    "device_tracker.phone": { state: "not_home", device: "Phone" },
    "binary_sensor.bridge": { state: "off", device: "Bridge", attributes: { device_class: "connectivity" } },
  };
  const { text } = await clientOf((await using(fakeHomeAssistant({ devices, states }))).env);
  expect(await text("homelab_status")).toMatch(
    /^2 down, 0 degraded, 1 up\.\n.*Plug: unavailable\n.*Bridge: disconnected/,
  );
});

test("two UPSes with one dummy serial are two, and a repeater is none", async () => {
  const ups = { "ups.status": "OL", "device.model": "Value 700", "device.serial": "G186T00000" };
  const two = await clientOf({ ...(await nutEnv("LOFT", { ups })), ...(await nutEnv("DEN", { ups })) });
  expect(await two.text("inventory_reconcile")).toMatch(/2 devices seen.*to add \(2\)/s);
  const repeater = { ...ups, "driver.parameter.port": "ups@loft" };
  const one = await clientOf({ ...(await nutEnv("LOFT", { ups })), ...(await nutEnv("DEN", { repeater })) });
  expect(await one.text("inventory_reconcile")).toContain("1 device seen");
});

test.each([{}, { "ups.status": "WAIT" }])("a UPS with %j is unknown", async (variables) => {
  const { text } = await clientOf(await nutEnv("LOFT", { ups: { ...variables, "battery.charge": "90" } }));
  expect(await text("homelab_status")).toMatch(/^0 down, 0 degraded, 1 unknown, 0 up\.\nUNKNOWN NUT/);
});

test("ha_scene takes its preset as name too", async () => {
  const home = await using(fakeHomeAssistant({ states: { "scene.evening": { state: "unknown" } } }));
  const HA_SCENES_FILE = await fileWith("scenes.json", { evening: "scene.evening" });
  await (await clientOf({ ...home.env, HA_SCENES_FILE })).text("ha_scene", { name: "Evening" });
  expect(home.calls()).toEqual([["/api/services/scene/turn_on", { entity_id: "scene.evening" }]]);
});
