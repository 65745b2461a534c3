import { mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ItemAttachment } from "../../generated/types.ts";
import type { Env } from "../../src/base/env.ts";
import { type Connected, type ConnectOptions, connect } from "../support/client.ts";
import { type HomeboxOptions, startHomebox, upload } from "../support/homebox.ts";

export type Setup = Awaited<ReturnType<typeof setUp>>;

export async function temporaryFolder() {
  return realpath(await mkdtemp(join(tmpdir(), "homebox-mcp-files-")));
}

/** A Homebox, an inbox folder, and the built server with writing on. */
export async function setUp(options: HomeboxOptions & ConnectOptions & { env?: Env } = {}) {
  const { env, transport = "stdio", ...forHomebox } = options;
  const [homebox, inbox] = await Promise.all([startHomebox(forHomebox), temporaryFolder()]);
  const mcp = await connect({ ...homebox.env, READONLY: "N", HOMEBOX_MCP_FILE_ROOTS: inbox, ...env }, { transport });
  return {
    ...mcp,
    homebox,
    inbox,
    put: (name: string, content: Uint8Array | string) => writeFile(join(inbox, name), content),
    /** Makes an item in Homebox with these files, and waits until the server knows it. */
    async item(name: string, files: [title: string, content: Uint8Array | string, type?: string][] = [], more = {}) {
      const { id } = await homebox.api("POST", "/entities", { name, quantity: 1, ...more });
      // A real Homebox whose database is busy drops a file and answers 201 all the same.
      for (const [at, [title, content, type = ""]] of files.entries()) {
        const send = () => homebox.api("POST", `/entities/${id}/attachments`, upload(title, content, { type }));
        while ((await send()).attachments?.length !== at + 1);
      }
      while ((await mcp.call("items_path", { id })).isError) await new Promise((resolve) => setTimeout(resolve, 20));
      return id as string;
    },
    /** What Homebox holds, by title. */
    async filesOf(id: string) {
      const { attachments } = await homebox.api("GET", `/entities/${id}`);
      const files = ((attachments ?? []) as ItemAttachment[]).map(async ({ id: fileId, title, type, primary }) => {
        const headers = { authorization: `Bearer ${homebox.apiKey}` };
        const response = await fetch(`${homebox.url}/api/v1/entities/${id}/attachments/${fileId}`, { headers });
        return { id: fileId, title, type, primary, bytes: Buffer.from(await response.arrayBuffer()) };
      });
      return (await Promise.all(files)).sort((a, b) => a.title.localeCompare(b.title));
    },
    async close() {
      await mcp.close();
      await Promise.all([homebox.close(), rm(inbox, { recursive: true })]);
    },
  };
}

export function picturesIn({ content }: Awaited<ReturnType<Connected["call"]>>) {
  return content.flatMap((block) => (block.type === "image" ? [Buffer.from(block.data, "base64")] : []));
}
