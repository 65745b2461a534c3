import { expect, test } from "vitest";
import { fail, freePort, serve, silentHost } from "./fakes/server.ts";
import { fileWith, labClient, using } from "./support.ts";

const clientFor = async (services: unknown, env = {}) =>
  labClient({ HOMELAB_MCP_CONFIG: await fileWith("services.json", services), ...env });

test("check_all tells up, degraded and down apart, problems first", async () => {
  const web = await using(serve(({ path }, response) => fail(response, Number(path.slice(1)), {})));
  const silent = await using(silentHost());
  const { json } = await clientFor(
    [
      { name: "fine", url: `${web.url}/500`, healthUrl: "/200" },
      { name: "locked", url: `${web.url}/401` },
      { name: "gone", url: `http://127.0.0.1:${await freePort()}` },
      { name: "hung", url: `http://${silent.address}` },
    ],
    { HOMELAB_TIMEOUT_MS: "1500" },
  );
  expect(await json("check_all")).toMatchObject({
    up: 1,
    degraded: 1,
    down: 2,
    services: [
      { name: "gone", status: "DOWN", error: "Connection refused." },
      { name: "hung", status: "DOWN", error: "No answer within 1.5 s." },
      { name: "locked", status: "DEGRADED", httpStatus: 401 },
      { name: "fine", status: "UP", latencyMs: expect.any(Number) },
    ],
  });
  expect(web.requests.map(({ method }) => method)).toEqual(["GET", "GET"]);
});

test("50 services are asked at once", async () => {
  const waiting: (() => void)[] = [];
  const web = await using(
    serve(async () => {
      await new Promise<void>((resolve) => {
        if (waiting.push(resolve) === 50) for (const release of waiting) release();
      });
      return {};
    }),
  );
  const { json } = await clientFor(Array.from({ length: 50 }, (_, at) => ({ name: `s${at}`, url: web.url })));
  expect((await json("check_all")).up).toBe(50);
});

test("check_service gives the start of a body that never ends, without secrets", async () => {
  const web = await using(serve((_, response) => response.write('{"ok":true,"apiKey":"abc123","echo":"q1w2e3r4t5"}')));
  const url = `http://me:hunter2hunter2@${web.address}/health?token=q1w2e3r4t5`;
  const { json, text, client } = await clientFor({ services: [{ name: "Grafana", url, kind: "dashboard" }] });
  const outcome = await json("check_service", { name: "grafana" });
  expect(outcome).toMatchObject({ status: "UP", body: expect.stringContaining('{"ok":true') });
  expect(outcome.body).not.toMatch(/abc123|q1w2/);
  expect(web.requests[0]?.headers.authorization).toBe(`Basic ${btoa("me:hunter2hunter2")}`);
  const listing = JSON.stringify({ services: [{ name: "Grafana", url: `${web.url}/health`, kind: "dashboard" }] });
  expect(await text("list_services")).toBe(listing);
  expect((await client.readResource({ uri: "homelab://services" })).contents).toMatchObject([{ text: listing }]);
});

test("redirects are followed on the same host only", async () => {
  const portal = await using(serve(() => ({})));
  const targets: Record<string, string> = { "/away": portal.url, "/near": "/broken", "/loop": "/loop" };
  const web = await using(
    serve(({ path }, response) =>
      response.writeHead(targets[path] ? 302 : 500, { location: targets[path] ?? "" }).end(),
    ),
  );
  const { json } = await clientFor(Object.keys(targets).map((name) => ({ name, url: web.url + name })));
  expect((await json("check_all")).services).toMatchObject([
    { name: "/near", httpStatus: 500 },
    { status: "UP" },
    { status: "UP" },
  ]);
  expect(portal.connections()).toBe(0);
});

test.each([
  ['\ufeff[\r\n{"name": "a"}]', 'service 1 needs a "name" and a "url"'],
  ['[\n{"name": "a",\n"url": "x",}]', "not valid JSON near line 3"],
  [[{ name: "a", url: "localhost:3000" }], "must start with http://"],
  [{ a: "b" }, "must hold a list"],
])("a faulty file is explained: %j", async (content, message) => {
  expect(await (await clientFor(content)).failure("list_services")).toContain(message);
});
