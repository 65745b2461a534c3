// biome-ignore-all lint/suspicious/noExplicitAny: tests read Homebox's replies freely
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { temporaryFolder } from "../attachments/setup.ts";
import { type ConnectOptions, connect } from "../support/client.ts";
import { type HomeboxOptions, startHomebox } from "../support/homebox.ts";

export type Setup = Awaited<ReturnType<typeof setUp>>;

export const tokenIn = (preview: string) => /confirm="(\w+)"$/.exec(preview)?.[1];

/** A Homebox and a server with writing on, for the length of one test. */
export async function setUp({ transport, ...options }: HomeboxOptions & ConnectOptions = {}) {
  const [homebox, inbox] = await Promise.all([startHomebox(options), temporaryFolder()]);
  const mcp = await connect({ ...homebox.env, READONLY: "N", HOMEBOX_MCP_FILE_ROOTS: inbox }, { transport });
  onTestFinished(async () => {
    await mcp.close();
    await Promise.all([homebox.close(), rm(inbox, { recursive: true })]);
  });
  const argsFor = async (content: string | Uint8Array, more: object) => {
    if (typeof content === "string") return { csv: content, ...more };
    await writeFile(join(inbox, "sheet"), content);
    return { source: "sheet", ...more };
  };
  const preview = async (content: string | Uint8Array, more = {}) =>
    mcp.text("items_import", await argsFor(content, more));

  /** Full records straight from Homebox, oldest first, each with the path that it is in. */
  async function held(isLocation = false): Promise<any[]> {
    const list = async (places: boolean) =>
      (await homebox.api("GET", `/entities?includeArchived=true&isLocation=${places}`)).items;
    const all = [...(await list(false)), ...(await list(true))];
    const pathOf = ({ parent }: any): string[] =>
      parent ? [...pathOf(all.find(({ id }) => id === parent.id)), parent.name] : [];
    const records = [];
    for (const row of await list(isLocation))
      records.push({ ...(await homebox.api("GET", `/entities/${row.id}`)), path: pathOf(row).join("/") });
    return records.sort((a, b) => a.assetId.localeCompare(b.assetId));
  }

  return {
    ...mcp,
    homebox,
    inbox,
    held,
    preview,
    /** Previews and confirms, checks that doing it again would change nothing, and gives the preview. */
    async load(content: string | Uint8Array, more = {}) {
      const shown = await preview(content, more);
      await mcp.text("items_import", { confirm: tokenIn(shown) });
      expect(await preview(content, more)).toMatch(/^Nothing to import/);
      return shown;
    },
    async refusal(content: string | Uint8Array, more = {}) {
      const { text, isError } = await mcp.call("items_import", await argsFor(content, more));
      expect(isError, text).toBe(true);
      return text;
    },
  };
}

export const fieldsOf = (record: any) =>
  Object.fromEntries(record.fields.map((field: any) => [field.name, field[`${field.type}Value`]]));
export const tagsOf = (record: any) => record.tags.map((tag: any) => tag.name).sort();
