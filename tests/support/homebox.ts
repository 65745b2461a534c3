// biome-ignore-all lint/suspicious/noExplicitAny: tests read Homebox's replies freely
import { type Household, loadHousehold, sampleHousehold } from "../../src/demo/household.ts";
import { type StandInOptions, startStandIn } from "../../src/demo/index.ts";

export { type Household, sampleHousehold };

/** Sends a request to a path below `/api/v1`, with a JSON or `FormData` body. Gives the JSON or text, and throws on an error. */
export type Api = (method: string, path: string, body?: unknown, headers?: Record<string, string>) => Promise<any>;

export interface Account {
  url: string;
  apiKey: string;
  username: string;
  password: string;
  env: { HOMEBOX_URL: string; HOMEBOX_API_KEY: string };
  api: Api;
  /** Edits an entity as someone using Homebox would, keeping all else. `changes` has the keys of a PUT body. */
  edit(id: string, changes: Record<string, unknown>): Promise<any>;
}

export interface TestHomebox extends Account {
  /** The id of each household item, by its `ref`. */
  refs: Record<string, string>;
  real: boolean;
  /** A second person on the same server, in a collection of their own unless they `join` this one. */
  addUser(options?: { join?: boolean }): Promise<Account>;
  close(): Promise<void>;
}

export interface HomeboxOptions extends Omit<StandInOptions, "household"> {
  /** `true` is the sample household. The default is a fresh account. */
  household?: boolean | Household;
  /** Use the stand-in even when `TEST_HOMEBOX_URL` is set. Every option that a real Homebox lacks implies it. */
  standIn?: boolean;
}

export function apiFor(url: string, token = ""): Api {
  return async (method, path, body, headers) => {
    const isJson = body !== undefined && !(body instanceof FormData);
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: token, ...(isJson && { "content-type": "application/json" }), ...headers },
      body: isJson ? JSON.stringify(body) : body,
      redirect: "manual",
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    if (response.status === 204) return undefined;
    return response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text;
  };
}

/** The body of an attachment upload. */
export function upload(name: string, content: string | Uint8Array, more: Record<string, string> = {}): FormData {
  const form = new FormData();
  form.set("file", new Blob([content]), "upload.bin");
  for (const [key, value] of Object.entries({ name, ...more })) form.set(key, value);
  return form;
}

async function edit(api: Api, id: string, changes: Record<string, unknown>) {
  const { parent, entityType, tags, ...held } = await api("GET", `/entities/${id}`);
  const tagIds = tags.map((tag: any) => tag.id);
  const body = { ...held, parentId: parent?.id, entityTypeId: entityType.id, tagIds, ...changes };
  const contents = body.syncChildEntityLocations ? await childrenOf(api, id) : [];
  const edited = await api("PUT", `/entities/${id}`, body);
  await restoreContents(api, id, contents);
  return edited;
}

async function childrenOf(api: Api, id: string): Promise<string[]> {
  const list = (places: boolean) => api("GET", `/entities?parentIds=${id}&includeArchived=true&isLocation=${places}`);
  return [await list(false), await list(true)].flatMap(({ items }) => items.map((child: any) => child.id));
}

/** Undoes the spill of a box with `syncChildEntityLocations`, whose children may spill in their turn. */
async function restoreContents(api: Api, parentId: string, ids: string[]) {
  for (const id of ids) {
    const contents = await childrenOf(api, id);
    const child = await api("PATCH", `/entities/${id}`, { parentId });
    if (child.syncChildEntityLocations) await restoreContents(api, id, contents);
  }
}

function account({ url, apiKey, username, password }: Pick<Account, "url" | "apiKey" | "username" | "password">) {
  const api = apiFor(url, `Bearer ${apiKey}`);
  const env = { HOMEBOX_URL: url, HOMEBOX_API_KEY: apiKey };
  return { url, apiKey, username, password, env, api, edit: edit.bind(null, api) } satisfies Account;
}

/** Registers a new account on a Homebox, and makes it an API key. */
export async function register(url: string, invitation?: string): Promise<Account> {
  const username = `${crypto.randomUUID().slice(-12)}@example.com`;
  const password = crypto.randomUUID();
  await apiFor(url)("POST", "/users/register", { name: "Owner", email: username, password, token: invitation });
  const { token } = await apiFor(url)("POST", "/users/login", { username, password });
  const key = await apiFor(url, token)("POST", "/users/self/api-keys", { name: "homebox-mcp" });
  return account({ url, apiKey: key.token, username, password });
}

/** Loads a household into an empty collection, repeated up to `total` items, and gives the id of each `ref`. */
export async function loadThroughApi(api: Api, household: Household = sampleHousehold, total?: number) {
  const types = await api("GET", "/entity-types");
  const placeType =
    types.find((type: any) => type.isLocation) ??
    (await api("POST", "/entity-types", { name: "Location", isLocation: true }));
  const destination: Parameters<typeof loadHousehold>[0] = {
    tags: await api("GET", "/tags"),
    places: await api("GET", "/entities/tree"),
    setCurrency: async (currency) => api("PUT", "/groups", { ...(await api("GET", "/groups")), currency }),
    addTag: async (name, parentId) => (await api("POST", "/tags", { name, parentId })).id,
    addPlace: async (name, parentId) =>
      (await api("POST", "/entities", { name, parentId, entityTypeId: placeType.id })).id,
    async addItem(body, maintenance) {
      const { id, assetId } = await api("POST", "/entities", body);
      await api("PUT", `/entities/${id}`, { ...body, assetId });
      for (const entry of maintenance) await api("POST", `/entities/${id}/maintenance`, entry);
      return id;
    },
  };
  return loadHousehold(destination, household, total);
}

async function startReal(url: string, household: Household | false, total?: number) {
  const owner = await register(url.replace(/\/+$/, ""));
  const refs = household ? await loadThroughApi(owner.api, household, total) : {};
  return { ...owner, refs, close: async () => {} };
}

/** The stand-in, or a new account on the real Homebox at `TEST_HOMEBOX_URL`. */
export async function startHomebox(options: HomeboxOptions = {}): Promise<TestHomebox> {
  const { household: wanted = options.total !== undefined, total, standIn, ...standInOnly } = options;
  const household = wanted === true ? sampleHousehold : wanted;
  const needsStandIn = standIn || Object.values(standInOnly).some((value) => value !== undefined);
  const realUrl = needsStandIn ? undefined : process.env.TEST_HOMEBOX_URL;
  const started = await (realUrl ? startReal(realUrl, household, total) : startStandIn({ ...options, household }));
  const owner = account(started);
  return {
    ...owner,
    refs: started.refs,
    real: Boolean(realUrl),
    async addUser({ join } = {}) {
      const invitation = join ? await owner.api("POST", "/groups/invitations", { uses: 1 }) : undefined;
      return register(owner.url, invitation?.token);
    },
    close: started.close,
  };
}
