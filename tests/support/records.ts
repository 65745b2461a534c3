// biome-ignore-all lint/suspicious/noExplicitAny: tests read Homebox's replies freely
import { type Account, upload } from "./homebox.ts";

export function tokenIn(preview: string): string {
  const token = /confirm="(\w+)"$/.exec(preview)?.[1];
  if (!token) throw new Error(`Not a preview: ${preview}`);
  return token;
}

export function changeIn(reply: string): string {
  const id = /(?:Change |"change":")([\da-z]{8,9})\b/.exec(reply)?.[1];
  if (!id) throw new Error(`No change in: ${reply}`);
  return id;
}

export async function allEntities({ api }: Pick<Account, "api">): Promise<any[]> {
  const lists = await Promise.all(
    [false, true].map((places) => api("GET", `/entities?includeArchived=true&isLocation=${places}`)),
  );
  return lists.flatMap(({ items }) => items);
}

/** The whole record of the one thing with this name, straight from Homebox. */
export async function named(homebox: Pick<Account, "api">, name: string) {
  const found = (await allEntities(homebox)).filter((row) => row.name === name);
  if (found.length !== 1) throw new Error(`${found.length} things are named ${name}`);
  return homebox.api("GET", `/entities/${found[0].id}`);
}

const byJson = (rows: unknown[]) => rows.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));

/** All that an owner can see of each thing, by name, without the ids and stamps that a restore cannot keep. */
export async function stateOf(homebox: Pick<Account, "api">) {
  const { api } = homebox;
  const things = await Promise.all(
    (await allEntities(homebox)).map(async ({ id }) => {
      const {
        id: _,
        createdAt,
        updatedAt,
        imageId,
        children,
        totalPrice,
        itemCount,
        ...record
      } = await api("GET", `/entities/${id}`);
      const entries = await api("GET", `/entities/${id}/maintenance?status=both`);
      const files = (record.attachments ?? []).map(async ({ id: fileId, title, type, primary, mimeType, path }) => {
        const content = mimeType === "link/url" ? path : await api("GET", `/entities/${id}/attachments/${fileId}`);
        return { title, type, primary, content };
      });
      return {
        ...record,
        parent: record.parent?.name,
        entityType: record.entityType?.name,
        tags: record.tags.map(({ name }) => name).sort(),
        fields: byJson((record.fields ?? []).map(({ id: _, ...field }) => field)),
        attachments: byJson(await Promise.all(files)),
        maintenance: byJson(entries.map(({ id: _, itemID, itemName, ...entry }) => entry)),
      };
    }),
  );
  const tags = await api("GET", "/tags");
  const parentOf = (tag) => tags.find(({ id }) => id === tag.parentId)?.name;
  return {
    things: Object.fromEntries(things.map((thing) => [thing.name, thing])),
    count: things.length,
    tags: byJson(tags.map((tag) => [tag.name, tag.color, tag.description, parentOf(tag)])),
  };
}

/** Attaches a file straight in Homebox, and gives its id. A busy Homebox answers 201 without having stored it. */
export async function attachTo(
  { api }: Pick<Account, "api">,
  id: string,
  { title, content, type }: { title: string; content: string; type: string },
): Promise<string> {
  for (let attempt = 1; attempt <= 5; attempt++) {
    const { attachments } = await api("POST", `/entities/${id}/attachments`, upload(title, content, { type }));
    const stored = attachments?.find((file) => file.title === title);
    if (stored) return stored.id;
  }
  throw new Error(`Homebox did not store ${title}`);
}
