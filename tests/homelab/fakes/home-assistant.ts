import { WebSocketServer } from "ws";
import { fail, serve, type Where } from "./server.ts";

const HA_TOKEN = "home-assistant-token-for-tests";

export interface Home {
  states?: Record<string, { state: string; attributes?: object; device?: string; wraps?: string; source?: string }>;
  /** Registry entries, with `area` for a room's name. */
  devices?: ({ id: string; area?: string } & Record<string, unknown>)[];
  /** The floor of each room. Without any, floors are an unknown command, as before 2024.4. */
  floors?: Record<string, string>;
}

const SERVICES = {
  light: { turn_on: { fields: { brightness: {}, advanced_fields: { fields: { flash: {} } } } }, turn_off: {} },
  switch: { turn_on: {} },
  lock: { unlock: {} },
  scene: { turn_on: {}, apply: {} },
  script: { turn_on: {} },
  homeassistant: { turn_on: {} },
};

export async function fakeHomeAssistant(home: Home = {}, where?: Where) {
  const states = () =>
    Object.entries(home.states ?? {}).map(([entity_id, { state, attributes = {} }]) => ({
      entity_id,
      state,
      attributes,
    }));
  const server = await serve(({ method, path, headers, body }, response) => {
    if (headers.authorization !== `Bearer ${HA_TOKEN}`) return response.writeHead(401).end("401: Unauthorized");
    if (path === "/api/config")
      return { version: "2026.12.0", location_name: "Home", state: "RUNNING", latitude: 52.37 };
    if (path === "/api/states") return states();
    if (path === "/api/services") return Object.entries(SERVICES).map(([domain, services]) => ({ domain, services }));
    if (method === "POST") {
      return states().flatMap((state) => (state.entity_id === body.entity_id ? { ...state, state: "on" } : []));
    }
    return (
      states().find(({ entity_id }) => path === `/api/states/${entity_id}`) ??
      fail(response, 404, { message: "Entity not found." })
    );
  }, where);

  const commands: Record<string, (message: { target: Record<string, string> }) => unknown> = {
    "config/entity_registry/list": () =>
      Object.entries(home.states ?? {}).map(([entity_id, { device, wraps }]) => ({
        entity_id,
        device_id: device ?? null,
        options: wraps ? { switch_as_x: { entity_id: wraps } } : {},
      })),
    "entity/source": () =>
      Object.fromEntries(
        Object.entries(home.states ?? {}).map(([id, { source = "maker" }]) => [id, { domain: source }]),
      ),
    extract_from_target: ({ target }) => {
      const devices = (home.devices ?? []).filter(({ area }) => area === target.area_id).map(({ id }) => id);
      const inside = Object.entries(home.states ?? {}).filter(([, { device = "" }]) => devices.includes(device));
      return {
        referenced_entities: inside.map(([id]) => id),
        missing_areas: devices.length > 0 ? [] : [target.area_id],
        missing_devices: [],
        missing_floors: [],
        missing_labels: [],
      };
    },
    get_states: states,
    "config/device_registry/list": () =>
      (home.devices ?? []).map(({ area = null, ...entry }) => ({ area_id: area, ...entry })),
    "config/area_registry/list": () =>
      [...new Set(home.devices?.flatMap(({ area }) => area ?? []))].map((name) => ({
        area_id: name,
        name,
        floor_id: home.floors?.[name],
      })),
    "config/floor_registry/list": () =>
      home.floors && Object.values(home.floors).map((name) => ({ floor_id: name, name })),
    "config/entity_registry/list_for_display": () => ({
      entities: Object.entries(home.states ?? {}).map(([ei, { device }]) => ({ ei, di: device })),
    }),
  };
  new WebSocketServer({ server: server.server, path: "/api/websocket" }).on("connection", (socket) => {
    const send = (message: object) => socket.send(JSON.stringify(message));
    send({ type: "auth_required", ha_version: "2026.12.0" });
    socket.on("message", (data) => {
      const { id, type, access_token, target } = JSON.parse(String(data));
      if (type === "auth") return send({ type: access_token === HA_TOKEN ? "auth_ok" : "auth_invalid" });
      const result = commands[type]?.({ target });
      send({ id, type: "result", success: Boolean(result), result });
    });
  });
  const calls = () => server.requests.filter(({ method }) => method === "POST").map(({ path, body }) => [path, body]);
  return { ...server, calls, env: { HA_URL: server.url, HA_TOKEN } };
}
