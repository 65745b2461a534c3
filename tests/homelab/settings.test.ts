import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { endpointOf } from "../../src/homelab/address.ts";
import { homelabConfigured } from "../../src/homelab/configured.ts";
import { KINDS } from "../../src/homelab/kinds.ts";
import { fakeDocker } from "./fakes/docker.ts";
import { fakeHomeAssistant } from "./fakes/home-assistant.ts";
import { fakeOllama } from "./fakes/ollama.ts";
import { serve } from "./fakes/server.ts";
import { fakeUnifi } from "./fakes/unifi.ts";
import { fileWith, folderWith, labClient, using } from "./support.ts";

describe("what switches an integration on", () => {
  test.each([
    "OLLAMA_HOST=127.0.0.1:11434",
    "OLLAMA_API_BASE=http://127.0.0.1:11434",
    "OLLAMA_BASE_URL=http://127.0.0.1:11434",
    "OLLAMA_ENDPOINT=http://127.0.0.1:11434",
    "OLLAMA_ORIGINS=http://localhost",
    "OLLAMA_REMOTES=models.example",
    "OLLAMA_KEEP_ALIVE=24h",
    "OLLAMA_CONTEXT_LENGTH=8192",
    "OLLAMA_DEFAULT=llama3.2:3b",
    "OLLAMA_PORT=11434",
    "DOCKER_HOST=unix:///run/docker.sock",
    "PIHOLE_WEB_SERVICE_HOST=127.0.0.1",
    "NUT_PORT=3493",
    "ANSIBLE_INVENTORY=hosts",
    "HA_URL= ",
  ])("not %s", (setting) => {
    expect(homelabConfigured(Object.fromEntries([setting.split("=")]))).toBe(false);
  });

  test.each([
    ["OLLAMA_SERVER1=localhost", "ollama_"],
    ["OLLAMA_WORKSTATION=127.0.0.1", "ollama_"],
    ["PODMAN_SERVER1_ENDPOINT=127.0.0.1:1", "docker_"],
    ["PIHOLE_MAIN_HOST=127.0.0.1", "pihole_"],
    ["NUT_RACK_HOST=127.0.0.1", "ups_"],
    ["UNIFI_HOST=127.0.0.1", "unifi_"],
    ["PING_TARGET1=127.0.0.1", "ping_"],
    ["HA_URL=127.0.0.1", "ha_"],
  ])("%s adds the %s tools and no others", async (setting, prefix) => {
    const names = async (env: object) =>
      (await (await labClient({ ...env, TOOLSETS: "all" })).client.listTools()).tools.map(({ name }) => name);
    const before = await names({});
    const added = (await names(Object.fromEntries([setting.split("=")]))).filter((name) => !before.includes(name));
    expect(added.filter((name) => !name.startsWith(prefix))).toEqual(["homelab_status", "inventory_reconcile"]);
    expect(added.length).toBeGreaterThan(5);
  });

  test("an inventory switches on the services that have a group in it", async () => {
    const ollama = await using(fakeOllama());
    const inventory = `[ollama_servers]\ngpu.lab ansible_host=127.0.0.1 ollama_port=${ollama.port}\n`;
    const { json, failure, text, client } = await labClient({
      ANSIBLE_INVENTORY_PATH: await fileWith("hosts", inventory),
    });
    expect(ollama.connections()).toBe(0);
    expect(await json("ollama_list_models", { host: "GPU" })).toMatchObject({ host: "gpu.lab" });
    expect(await failure("docker_list_all_hosts")).toContain("Unknown tool");
    expect(await text("tools_search", { q: "ollama models" })).toContain("ollama_list_models");
    const listed = (await client.listTools()).tools.map(({ name }) => name);
    expect(listed.filter((name) => /^(homelab|ollama|ping|ansible)_|reconcile/.test(name))).toEqual([
      "homelab_status",
      "inventory_reconcile",
    ]);
  });

  test("with all of them on, every tool is there once, and only two are writes", async () => {
    const groups = ["docker_hosts", "ollama_servers", "PiHole", "nut_servers"].map(
      (group) => `[${group}]\n127.0.0.1\n`,
    );
    const { client } = await labClient({
      ANSIBLE_INVENTORY_PATH: await fileWith("hosts.ini", groups.join("")),
      HOMELAB_MCP_CONFIG: await fileWith("services.json", []),
      HA_SCENES_FILE: await fileWith("scenes.json", { evening: "scene.evening" }),
      HA_URL: "127.0.0.1",
      UNIFI_HOST: "127.0.0.1",
      READONLY: "N",
      TOOLSETS: "services,ha,docker,ollama,pihole,unifi,ups,ansible,ping",
    });
    const own = /^(ha|docker|ollama|pihole|unifi|ups|ansible|ping|check|list)_/;
    const tools = (await client.listTools()).tools.filter(({ name }) => own.test(name));
    expect(tools).toHaveLength(3 + 7 + 39);
    expect(tools.filter((tool) => !tool.annotations?.readOnlyHint).map(({ name }) => name)).toEqual([
      "ha_call_service",
      "ha_scene",
    ]);
  });
});

describe("addresses", () => {
  const endpoint = (address: string, port?: string) =>
    endpointOf({ kind: KINDS.docker, name: "", address, port, keys: [], groups: [], variables: {} });

  test.each([
    ["localhost", { hostname: "localhost", port: 2375, secure: false }],
    ["tcp://127.0.0.1:2376", { hostname: "127.0.0.1", port: 2376, secure: true }],
    ["127.0.0.1:80", { port: 80 }],
    ["::1", { hostname: "::1", port: 2375 }],
    ["[::1]:81", { hostname: "::1", port: 81 }],
    ["HTTPS://localhost/dns/admin/", { port: undefined, secure: true, basePath: "/dns" }],
    ["http://me:p%40ss@localhost/api", { auth: "me:p@ss", basePath: "" }],
    ["unix:///run/podman.sock", { socketPath: "/run/podman.sock" }],
  ])("%s", (address, expected) => expect(endpoint(address)).toMatchObject(expected));

  test.each(["-f", "a b", "ssh://localhost", "{{ nas_ip }}", "localhost:99999", ""])("%s is refused", (address) => {
    expect(() => endpoint(address)).toThrow(/Its address/);
  });

  test("a host argument chooses among configured hosts, and is never an address", async () => {
    const known = await using(fakeOllama());
    const other = await using(fakeOllama());
    const { failure } = await labClient({ OLLAMA_SERVER1: known.address });
    expect(await failure("ollama_list_models", { host: other.address })).toContain('There are: "server1"');
    expect(other.connections()).toBe(0);
  });

  test("a redirect is not followed, so a key goes nowhere else", async () => {
    const elsewhere = await using(serve(() => ({})));
    const moved = await using(serve((_, response) => response.writeHead(302, { location: elsewhere.url }).end()));
    const { failure } = await labClient({ UNIFI_HOST: moved.url, UNIFI_API_KEY: "key" });
    expect(await failure("unifi_list_devices")).toContain("Redirects are not followed");
    expect(elsewhere.connections()).toBe(0);
  });

  test("some other service at the address is called that", async () => {
    const page = await using(serve((_, response) => response.end("<html>")));
    const odd = await using(serve(() => ({ data: 7 })));
    const { failure } = await labClient({ OLLAMA_SERVER1: page.url, UNIFI_HOST: odd.url, UNIFI_API_KEY: "key" });
    expect(await failure("ollama_list_models")).toContain("not JSON");
    expect(await failure("unifi_list_devices")).toContain("not what UniFi sends");
  });

  test("a faulty inventory leaves the other hosts working, and is reported beside them", async () => {
    const ollama = await using(fakeOllama());
    const { json } = await labClient({
      OLLAMA_SERVER1: ollama.address,
      ANSIBLE_INVENTORY_PATH: await fileWith("hosts", "[a b]"),
    });
    expect((await json("ollama_list_hosts")).hosts).toMatchObject([
      { error: expect.stringContaining("Line 1") },
      { models: 1 },
    ]);
    expect((await json("ollama_list_models", { host: "SERVER1" })).models).toHaveLength(1);
  });
});

describe("certificates", () => {
  async function selfSigned() {
    const folder = await folderWith();
    const keyFile = join(folder, "key.pem");
    const certFile = join(folder, "cert.pem");
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=appliance.test".split(
      " ",
    );
    execFileSync("openssl", [...request, "-keyout", keyFile, "-out", certFile], { stdio: "ignore" });
    return { keyFile, certFile, tls: { key: await readFile(keyFile, "utf8"), cert: await readFile(certFile, "utf8") } };
  }

  test("a self-signed one is trusted only once saved, and only for its own service", async () => {
    const { tls, certFile } = await selfSigned();
    const other = await selfSigned();
    const unifi = await using(fakeUnifi({ Default: {} }, { tls }));
    const home = await using(fakeHomeAssistant({}, { tls }));
    for (const UNIFI_CA_FILE of [undefined, other.certFile]) {
      const { failure } = await labClient({ ...unifi.env, UNIFI_CA_FILE, HA_CA_FILE: certFile });
      expect(await failure("unifi_list_devices")).toMatch(/not trusted.*UNIFI_CA_FILE/);
    }
    expect(unifi.requests).toEqual([]);
    const { text } = await labClient({
      ...unifi.env,
      ...home.env,
      UNIFI_HOST: unifi.address,
      UNIFI_CA_FILE: certFile,
      HA_CA_FILE: certFile,
    });
    expect(await text("homelab_status")).toContain("2 up");
  });

  test("Docker can be given a client certificate", async () => {
    const { tls, certFile, keyFile } = await selfSigned();
    const docker = await using(fakeDocker([{ name: "web" }], { tls: { ...tls, ca: tls.cert, requestCert: true } }));
    const files = { DOCKER_CA_FILE: certFile, DOCKER_NAS_CERT_FILE: certFile, DOCKER_NAS_KEY_FILE: keyFile };
    const { json } = await labClient({ DOCKER_NAS_ENDPOINT: docker.url, DOCKER_PI_ENDPOINT: docker.url, ...files });
    expect((await json("docker_list_all_hosts")).hosts).toMatchObject([
      { running: ["web"] },
      { error: expect.any(String) },
    ]);
  });
});
