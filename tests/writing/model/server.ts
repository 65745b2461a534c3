import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { attach } from "../../support/client.ts";
import type { Account } from "../../support/homebox.ts";
import { type Fault, startProxy } from "../../support/proxy.ts";
import { startInProcess } from "../../support/server.ts";

/** What the proxy does with the request in each mishap. A `held` one reaches Homebox some actions later. */
const FAULTS = {
  dropped: { cut: "before" },
  "reply lost": { cut: "after" },
  "timed out, held": { status: 504 },
  "cut off, held": { cut: "before" },
  cancelled: {},
  "killed before": { cut: "before" },
  "killed after": { cut: "after" },
  "killed, held": { cut: "before" },
} satisfies Record<string, Fault>;

export const MISHAPS = Object.keys(FAULTS) as (keyof typeof FAULTS)[];

/** What befalls a call's nth write. */
export interface Mishap {
  kind: (typeof MISHAPS)[number];
  nth: number;
}

export interface Reply {
  text: string;
  isError: boolean;
  /** Only if the call got as far as that write. */
  met?: Mishap["kind"];
  /** Lets a held request reach Homebox. */
  deliver?(): Promise<unknown>;
}

/** The server behind a proxy, with a client whose calls can be made to go wrong. */
export async function startServer(homebox: Account) {
  const proxy = await startProxy(homebox.url);
  const folder = mkdtempSync(join(tmpdir(), "sequence-"));
  const inbox = join(folder, "inbox");
  mkdirSync(inbox);
  let lives = 0;
  const dataDir = (life: number) => join(folder, String(life));
  const start = async () => {
    const settings = { HOMEBOX_URL: proxy.url, READONLY: "N", HOMEBOX_MCP_DATA_DIR: dataDir(lives) };
    const server = await startInProcess({ ...homebox.env, ...settings, HOMEBOX_MCP_FILE_ROOTS: inbox });
    return { ...server, client: await attach(server) };
  };
  let running = await start();
  const stop = async () => {
    await running?.client.close();
    await running?.close();
    running = undefined;
  };

  async function call(name: string, args: Record<string, unknown>, mishap?: Mishap): Promise<Reply> {
    running ??= await start();
    const { client, app } = running;
    const reply: Reply = { text: "", isError: true };
    const cancel = new AbortController();
    const isDead = () => reply.met?.startsWith("killed");
    const hold: Fault["hold"] = (deliver) => Object.assign(reply, { deliver });
    const befall = async (kind: Mishap["kind"]): Promise<Fault> => {
      reply.met = kind;
      // A kill leaves the disk as it is this instant, and nothing more reaches Homebox. The next life starts from a copy.
      if (isDead()) cpSync(dataDir(lives), dataDir(++lives), { recursive: true, filter: outlivesAKill });
      if (isDead() || kind === "cancelled") {
        cancel.abort();
        await client.ping();
      }
      return { ...FAULTS[kind], ...(kind.endsWith("held") && { hold }) };
    };
    let writes = 0;
    proxy.setRule(({ method }) => {
      if (isDead()) return { status: 401 };
      return method !== "GET" && ++writes === mishap?.nth && befall(mishap.kind);
    });
    try {
      const { content, isError = false } = await client.callTool({ name, arguments: args }, { signal: cancel.signal });
      Object.assign(reply, { isError, text: content.map((block) => block.text).join("\n") });
    } catch (error) {
      if (!cancel.signal.aborted) throw error;
      await app.definition.catalogue.settled();
    }
    if (isDead()) await stop();
    proxy.setRule();
    return reply;
  }

  async function close() {
    await stop();
    await proxy.close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }

  return { call, proxy, inbox, close };
}

/** A dead process's lock would only be waited out, and a temporary file may vanish while it is copied. */
function outlivesAKill(path: string): boolean {
  return !/[/\\]locks$|\.tmp$/.test(path);
}
