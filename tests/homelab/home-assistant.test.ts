import { expect, test } from "vitest";
import { fakeHomeAssistant } from "./fakes/home-assistant.ts";
import { fileWith, labClient, using } from "./support.ts";

const states = {
  "light.kitchen": { state: "off", attributes: { friendly_name: "Kitchen" } },
  "light.hall": { state: "on" },
  "sensor.kitchen_heat": { state: "21.5", attributes: { unit_of_measurement: "°C" } },
  "camera.door": {
    state: "idle",
    attributes: { access_token: "hunter2", entity_picture: "/api/camera_proxy/camera.door?token=hunter2" },
  },
  "input_text.alarm": { state: "hunter2", attributes: { mode: "password" } },
  "lock.front": { state: "locked" },
  "cover.garage": { state: "closed" },
  "group.doors": { state: "off", attributes: { entity_id: ["cover.garage"] } },
  "scene.evening": { state: "unknown", attributes: { entity_id: ["light.hall"] } },
  "scene.arrive": { state: "unknown", attributes: { entity_id: ["light.hall", "group.doors"] } },
  "script.bed": { state: "off" },
  "switch.gate_relay": { state: "off", device: "board" },
  "switch.pond": { state: "off", device: "board" },
  "lock.gate": { state: "locked", device: "board", wraps: "switch.gate_relay" },
  "fan.gate": { state: "off", wraps: "switch.gate_relay" },
  "switch.outside": { state: "off", attributes: { entity_id: ["switch.pond", "switch.gate_relay"] } },
  "valve.mains": { state: "open", device: "stopcock" },
  "switch.mains_motor": { state: "off", device: "stopcock" },
  "switch.let_in": { state: "off", source: "template" },
};

async function clientFor(env = {}) {
  const home = await using(fakeHomeAssistant({ states, devices: [{ id: "board", area: "garden" }] }));
  return { home, ...(await labClient({ ...home.env, READONLY: "N", ...env })) };
}

const kitchenOn = {
  domain: "light",
  service: "turn_on",
  target: { entity_id: "light.kitchen", area_id: null },
  data: { brightness: 9 },
};

test("states and services are read, without secrets", async () => {
  const { json, text, failure } = await clientFor({ READONLY: "Y" });
  expect(await json("ha_ping")).toEqual({ ok: true, version: "2026.12.0", name: "Home", state: "RUNNING" });
  expect(await json("ha_list_states", { domain: "light", limit: 1 })).toEqual({
    total: 2,
    states: [{ entity_id: "light.hall", state: "on" }],
  });
  expect((await json("ha_list_states", { prefix: "kitchen" })).total).toBe(2);
  expect((await json("ha_list_services", { domain: "light" })).services[0]).toEqual({
    service: "turn_on",
    fields: ["brightness", "flash"],
  });
  expect((await text("ha_get_state", { entity_id: "camera.door" })) + (await text("ha_list_states"))).not.toContain(
    "hunter2",
  );
  expect(await failure("ha_get_state", { entity_id: "light.kitchn" })).toContain('Did you mean "light.kitchen"');
  expect(await failure("ha_get_state", { entity_id: "../config" })).toContain("no entity");
});

test("a refused token is named", async () => {
  const { failure, text } = await clientFor({ HA_TOKEN: "expired" });
  expect(await failure("ha_ping")).toContain("refused HA_TOKEN");
  expect(await text("homelab_status")).toContain("refused HA_TOKEN");
});

test("a service in an allowed domain is called with its target among the data", async () => {
  const { json, home } = await clientFor();
  expect(await json("ha_call_service", kitchenOn)).toMatchObject({
    changed: [{ entity_id: "light.kitchen", state: "on" }],
  });
  expect(home.calls()).toEqual([["/api/services/light/turn_on", { entity_id: "light.kitchen", brightness: 9 }]]);
});

test("nothing changes the home while read-only, or through tools_read", async () => {
  const HA_SCENES_FILE = await fileWith("scenes.json", { evening: "scene.evening" });
  const reading = await clientFor({ READONLY: undefined, HA_SCENES_FILE });
  const writing = await clientFor();
  expect(await reading.failure("ha_call_service", kitchenOn)).toContain("read-only");
  expect(await reading.failure("ha_scene", { scene: "evening" })).toContain("read-only");
  await writing.failure("tools_read", { name: "ha_call_service", arguments: kitchenOn });
  expect([...reading.home.calls(), ...writing.home.calls()]).toEqual([]);
});

test.each([
  ["", "lock.unlock", { entity_id: "lock.front" }, "not allowed"],
  ["", "LOCK.unlock", { entity_id: "lock.front" }, "not allowed"],
  ["", "cover.open_cover", {}, "not allowed"],
  ["", "alarm_control_panel.alarm_disarm", {}, "not allowed"],
  ["", "script.turn_on", { entity_id: "script.bed" }, "not allowed"],
  ["", "homeassistant.turn_on", { entity_id: "cover.garage" }, "not allowed"],
  ["", "light.turn_on/../../lock/unlock", {}, "no service"],
  ["", "light.turn_on", { entity_id: "light.kitchn" }, 'Did you mean "light.kitchen"'],
  ["homeassistant,light", "homeassistant.turn_on", { entity_id: "light.hall, COVER.garage" }, "cover.garage"],
  ["homeassistant", "homeassistant.turn_on", { entity_id: ["group.doors"] }, "cover.garage"],
  ["homeassistant", "homeassistant.turn_on", { entity_id: "script.bed" }, "not allowed"],
  ["homeassistant", "homeassistant.turn_on", { area_id: "garden" }, "lock.gate"],
  ["", "switch.turn_on", { entity_id: "switch.gate_relay" }, "lock.gate"],
  ["", "fan.turn_on", { entity_id: "fan.gate" }, "lock.gate"],
  ["", "switch.turn_on", { entity_id: "switch.outside" }, "lock.gate"],
  ["", "switch.turn_on", { entity_id: "switch.mains_motor" }, "valve.mains"],
  ["", "switch.turn_on", { entity_id: "switch.let_in" }, "runs a script"],
  ["", "switch.turn_on", { area_id: "garten" }, 'no area_id "garten"'],
  ["scene", "scene.apply", { entities: { "lock.front": "unlocked" } }, "lock.front"],
  ["scene", "scene.turn_on", { entity_id: "scene.arrive" }, "cover.garage"],
])("with %j allowed, %s %j is refused", async (HA_ALLOWED_DOMAINS, name, data, message) => {
  const { failure, home } = await clientFor({ HA_ALLOWED_DOMAINS });
  const [, domain, service] = /(\w+)\.(.*)/.exec(name) ?? [];
  expect(await failure("ha_call_service", { domain, service, data })).toContain(message);
  expect(home.calls()).toEqual([]);
});

test.each([
  ["switch", { entity_id: "all" }, "switch.pond", "lock.gate"],
  ["switch", { area_id: "garden" }, "switch.pond", "lock.gate"],
  ["scene", { entity_id: "ALL" }, "scene.evening", "cover.garage"],
])("a wide %s target %j is previewed, and leaves out what opens a door", async (domain, target, safe, barred) => {
  const { json, text, failure, home } = await clientFor({ HA_ALLOWED_DOMAINS: domain });
  const { preview, entities, leftOut } = await json("ha_call_service", { domain, service: "turn_on", target });
  expect(entities).toEqual([safe]);
  expect(leftOut.join()).toContain(barred);
  expect(home.calls()).toEqual([]);
  const confirm = /confirm="(\w+)"/.exec(preview)?.[1];
  await text("ha_call_service", { confirm });
  expect(await failure("ha_call_service", { confirm })).toContain("already used");
  expect(home.calls()).toEqual([[`/api/services/${domain}/turn_on`, { entity_id: [safe] }]]);
});

test("the owner can allow locks", async () => {
  const { text, home } = await clientFor({ HA_ALLOWED_DOMAINS: "light, Lock" });
  await text("ha_call_service", { domain: "lock", service: "unlock", entity_id: "lock.front" });
  expect(home.calls()).toEqual([["/api/services/lock/unlock", { entity_id: "lock.front" }]]);
});

test.each([
  { bed: "script.bed", arrive: { entity_id: "scene.arrive" } },
  {
    scenes: [
      { name: "bed", script: "script.bed" },
      { name: "arrive", entity_id: "scene.arrive" },
    ],
  },
])("presets run, but not a scene that opens a cover: %j", async (presets) => {
  const { json, text, failure, home } = await clientFor({ HA_SCENES_FILE: await fileWith("scenes.json", presets) });
  expect((await json("ha_list_scenes")).scenes).toMatchObject([{ name: "bed" }, { name: "arrive" }]);
  await text("ha_scene", { scene: "bed" });
  expect(await failure("ha_scene", { scene: "arrive" })).toContain("cover.garage");
  expect(await failure("ha_scene", { scene: "scene.evening" })).toContain("arrive");
  expect(home.calls()).toEqual([["/api/services/script/turn_on", { entity_id: "script.bed" }]]);
});

test("a preset can only be a scene or script", async () => {
  const { failure } = await clientFor({ HA_SCENES_FILE: await fileWith("scenes.json", { open: "cover.garage" }) });
  expect(await failure("ha_scene", { scene: "open" })).toContain("needs an entity_id such as scene.evening");
});
