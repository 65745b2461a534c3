import { fail, serve, type Where } from "./server.ts";

export interface Container {
  name: string;
  state?: string;
  status?: string;
  health?: string;
  outOfMemory?: boolean;
  tty?: boolean;
  env?: string[];
  log?: [stream: 1 | 2, text: string][];
}

export function frame(stream: number, payload: string | Uint8Array) {
  const header = Buffer.from([stream, 0, 0, 0, 0, 0, 0, 0]);
  header.writeUInt32BE(Buffer.byteLength(payload), 4);
  return Buffer.concat([header, Buffer.from(payload)]);
}

const idOf = ({ name }: Container) => Buffer.from(name).toString("hex").padEnd(64, "0");

function inspected(container: Container) {
  return {
    Id: idOf(container),
    Name: `/${container.name}`,
    Args: ["--requirepass", "hunter2hunter2"],
    Created: "2026-01-01T00:00:00Z",
    RestartCount: 2,
    State: {
      Status: container.state ?? "running",
      ExitCode: 0,
      OOMKilled: container.outOfMemory ?? false,
      StartedAt: "2026-01-02T00:00:00Z",
    },
    Config: {
      Image: "example/app:1",
      Tty: container.tty ?? false,
      Env: container.env ?? null,
      Labels: { "traefik.http.middlewares.a.basicauth.users": "admin:hunter2hunter2" },
    },
    HostConfig: { RestartPolicy: { Name: "always" } },
    Mounts: [{ Source: "/srv/app", Destination: "/data", RW: false }],
    NetworkSettings: { Ports: { "80/tcp": [{ HostIp: "127.0.0.1", HostPort: "8080" }], "81/tcp": null }, Networks: {} },
  };
}

/** The Engine API's read routes. It takes only its own API version, and does not label framed logs. */
export function fakeDocker(containers: Container[], { api = "1.52", ...where }: Where & { api?: string } = {}) {
  const started = Date.now();
  return serve(async ({ path, query }, response) => {
    if (path === "/version") return { Version: "29.0.0", ApiVersion: api };
    const [, version, name, action] = /^\/v([\d.]+)\/containers\/([^/]+)(?:\/(\w+))?$/.exec(path) ?? [];
    if (version !== api) return fail(response, 400, { message: `client version ${version} is not supported` });
    if (!action) {
      return containers
        .filter(({ state = "running" }) => state === "running" || query.get("all") === "true")
        .map((container) => ({
          Id: idOf(container),
          Names: [`/${container.name}`],
          Image: "example/app:1",
          State: container.state ?? "running",
          Status: container.status ?? "Up 2 hours",
          Health: container.health ? { Status: container.health, FailingStreak: 3 } : undefined,
          Ports: ["127.0.0.1", "::1"].map((IP) => ({ IP, PublicPort: 8080, PrivatePort: 80, Type: "tcp" })),
        }));
    }
    const container = containers.find((other) => other.name === name || idOf(other) === name);
    if (!container) return fail(response, 404, { message: `No such container: ${name}` });
    if (action === "json") return inspected(container);
    if (action === "stats") {
      if (query.get("stream") !== "false") return response.write("{}\n");
      const now = Date.now();
      return {
        read: new Date(now).toISOString(),
        cpu_stats: { cpu_usage: { total_usage: (now - started) * 0.4e6 } },
        memory_stats: { usage: 60e6, limit: 1e9, stats: { inactive_file: 10e6 } },
        networks: { eth0: { rx_bytes: 1e6, tx_bytes: 2e6 }, eth1: { rx_bytes: 1e6, tx_bytes: 0 } },
      };
    }
    const entries = (container.log ?? []).slice(-Number(query.get("tail")));
    const log = Buffer.concat(
      entries.map(([stream, text]) => (container.tty ? Buffer.from(text) : frame(stream, text))),
    );
    response.writeHead(200);
    for (let at = 0; at < log.length; at += 5) response.write(log.subarray(at, at + 5));
    response.end();
  }, where);
}
