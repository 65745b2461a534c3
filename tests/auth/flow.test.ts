import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OldHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterEach, describe, expect, test, vi } from "vitest";
import * as publicFetch from "../../src/base/public-fetch.ts";
import { callsOf, newClient } from "../support/client.ts";
import { eventually } from "../support/waiting.ts";
import {
  appFor,
  authorize,
  browserOf,
  connectWith,
  keyNames,
  passwordOf,
  postForm,
  REDIRECT,
  redeem,
  refresh,
  register,
  signIn,
  startRemote,
  statusWith,
} from "./fixture.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

const MINUTE = 60_000;
const later = (ms) => vi.setSystemTime(Date.now() + ms);

/** Lets the SDK find its own way from the endpoint's address to a working connection. */
async function signInWithSdk(remote, app, { era = "old", suffix = "" } = {}) {
  const old = era === "sdk 1";
  const options = { authProvider: app, fetch: remote.fetch };
  const transport = () =>
    new (old ? OldHttp : StreamableHTTPClientTransport)(new URL(remote.endpoint + suffix), options);
  const client = () => (old ? new OldClient({ name: "test", version: "1" }) : newClient(era));
  const first = transport();
  await expect(client().connect(first)).rejects.toThrow(old ? "Unauthorized" : UnauthorizedError);
  const page = await browserOf(remote)(app.saved.authorizationUrl);
  const { back } = await page.submit({ ...passwordOf(remote.homebox), access: "write" });
  expect(back.searchParams.get("state")).toBe("some-state");
  await first.finishAuth(old ? back.searchParams.get("code") : back.searchParams);
  const connected = client();
  await connected.connect(transport());
  return { page, client: connected };
}

describe("the official client signs in", () => {
  test.each([
    ["old", {}, ""],
    ["current", { path: "/box" }, ""],
    ["sdk 1", { path: "/home/box", strip: "/home/box" }, ""],
    ["current", { path: "/box", strip: "/box" }, "/Owner's Home"],
  ])("in the %s era, behind a proxy with %j", async (era, place, suffix) => {
    const remote = await startRemote({}, place);
    const app = appFor(REDIRECT);
    const { client } = await signInWithSdk(remote, app, { era, suffix });
    const works = async () =>
      expect(await client.callTool({ name: "inventory_overview" })).not.toHaveProperty("isError", true);
    await works();
    expect(app.saved.tokens.scope).toBe("inventory:read inventory:write");
    const { refresh_token } = app.saved.tokens;
    later(61 * MINUTE);
    await works();
    expect(app.saved.tokens.refresh_token).not.toBe(refresh_token);
    await client.close();
  });

  test.each(["sdk 1", "current"])("and stays so when parallel calls all refresh, with %s", async (era) => {
    const remote = await startRemote();
    const { client } = await signInWithSdk(remote, appFor(REDIRECT), { era });
    for (const calls of [2, 8, 1]) {
      later(61 * MINUTE);
      const replies = Array.from({ length: calls }, () => client.callTool({ name: "inventory_overview" }));
      for (const { content } of await Promise.all(replies)) expect(content[0].text).toContain("Garage");
    }
    expect(await keyNames(remote.homebox)).toHaveLength(1);
    await client.close();
  });

  test("and is sent to the page that says why, once the person is taken off the list", async () => {
    const remote = await startRemote();
    const app = appFor(REDIRECT);
    const forget = (what) => delete app.saved[what];
    const { client } = await signInWithSdk(remote, { ...app, invalidateCredentials: forget }, { era: "current" });
    forget("authorizationUrl");
    await remote.restart({ MCP_OAUTH_USERS: "someone.else@example.com" });
    await expect(client.callTool({ name: "inventory_overview" })).rejects.toThrow(UnauthorizedError);
    const page = await browserOf(remote)(app.saved.authorizationUrl);
    expect((await page.submit(passwordOf(remote.homebox))).text).toContain("may not use this server");
    await eventually(async () => expect(await keyNames(remote.homebox)).toEqual([]));
    await client.close();
  });

  test("with a client ID metadata document, from any loopback port", async () => {
    const remote = await startRemote();
    const id = "https://app.example/client.json";
    const document = {
      client_id: id,
      client_name: "Editor",
      redirect_uris: ["http://127.0.0.1/callback"],
      grant_types: ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code"],
      scope: "something else",
    };
    vi.spyOn(publicFetch, "fetchPublic").mockResolvedValueOnce({
      headers: {},
      bytes: Buffer.from(JSON.stringify(document)),
    });
    const app = appFor("http://127.0.0.1:50123/callback", { clientMetadataUrl: id });
    const { page, client } = await signInWithSdk(remote, app);
    expect(app.saved.clientInformation.client_id).toBe(id);
    expect(page.text).toMatch(/Editor.*app\.example.*an app on this device.*127\.0\.0\.1:50123/s);
    expect(await callsOf(client).text("inventory_overview")).toContain("Garage");
    await client.close();
  });
});

describe("clients", () => {
  test("a metadata document is never fetched from a private address", async () => {
    const fetchPublic = vi.spyOn(publicFetch, "fetchPublic");
    const remote = await startRemote();
    const page = await authorize(remote, `${remote.homebox.url.replace("http:", "https:")}/client.json`);
    expect(page).toMatchObject({ status: 400, back: null });
    await expect(fetchPublic.mock.results.at(-1).value).rejects.toThrow("private address");
  });

  test.each(["in the form", "as Basic"])(
    "the preset one needs no PKCE, resource or scope, but its secret, %s",
    async (how) => {
      const remote = await startRemote({ MCP_OAUTH_CLIENT_ID: "home", MCP_OAUTH_CLIENT_SECRET: "shh" });
      const redirect_uri = "https://my.home-assistant.io/redirect/oauth";
      const bare = { redirect_uri, code_challenge: undefined, code_challenge_method: undefined, resource: undefined };
      const { back } = await (await authorize(remote, "home", bare)).submit({ apiKey: remote.homebox.apiKey });
      const withSecret = (secret) =>
        how === "as Basic"
          ? redeem(
              remote,
              "home",
              back,
              { redirect_uri, code_verifier: undefined },
              { authorization: `Basic ${btoa(`home:${secret}`)}` },
            )
          : redeem(remote, "home", back, { redirect_uri, code_verifier: undefined, client_secret: secret });
      expect((await withSecret("wrong")).error).toBe("invalid_client");
      expect(await statusWith(remote, await withSecret("shh"))).toBe(200);
    },
  );

  test("may register an app's own scheme, but no plain HTTP or script address", async () => {
    const remote = await startRemote();
    const errorFor = async (uri) => (await register(remote, { redirect_uris: [uri] })).error;
    expect(await errorFor("editor://auth/callback")).toBeUndefined();
    for (const uri of ["http://assistant.example/cb", "javascript:alert(1)"])
      expect(await errorFor(uri)).toBe("invalid_redirect_uri");
    expect((await register(remote, { client_name: "x".repeat(9000) })).error).toBe("invalid_client_metadata");
  });

  test("discovery gives the public address, whatever the request claims", async () => {
    const remote = await startRemote({ READONLY: "Y" }, { path: "/box" });
    const headers = { "x-forwarded-host": "other.example", "x-forwarded-proto": "http" };
    const read = async (path) => (await fetch(new URL(`/.well-known/${path}`, remote.server.url), { headers })).json();
    expect(await read("oauth-authorization-server/box")).toMatchObject({
      issuer: "https://mcp.example.com/box",
      token_endpoint: "https://mcp.example.com/box/oauth/token",
      code_challenge_methods_supported: ["S256"],
      client_id_metadata_document_supported: true,
      scopes_supported: ["inventory:read"],
    });
    for (const path of ["", "/box/mcp", "/other"])
      expect((await read(`oauth-protected-resource${path}`)).resource).toBe(remote.endpoint);
  });
});

test.each(["", "/", "/Lake%20Cabin", "?collection=Lake+Cabin"])(
  "the resource of /mcp%s is that very address",
  async (suffix) => {
    for (const strip of ["", "/box"]) {
      const remote = await startRemote({}, { path: "/box", strip });
      const challenge = (await remote.fetch(remote.endpoint + suffix)).headers.get("www-authenticate");
      const { resource } = await (await remote.fetch(/resource_metadata="(.+?)"/.exec(challenge)[1])).json();
      expect(resource).toBe(remote.endpoint + suffix);
      expect((await authorize(remote, (await register(remote)).client_id, { resource })).status).toBe(200);
    }
  },
);

describe("what is refused", () => {
  async function withCode(remote) {
    const { client_id } = await register(remote, { redirect_uris: [REDIRECT, `${REDIRECT}/2`] });
    const { back } = await (await authorize(remote, client_id)).submit({ apiKey: remote.homebox.apiKey });
    return (params) => redeem(remote, client_id, back, params);
  }

  test("a request without PKCE, for another server, or with a redirect that was not registered", async () => {
    const remote = await startRemote();
    const { client_id } = await register(remote);
    const errorFor = async (params) => (await authorize(remote, client_id, params)).back.searchParams.get("error");
    expect(await errorFor({ code_challenge: undefined, code_challenge_method: undefined })).toBe("invalid_request");
    expect(await errorFor({ code_challenge_method: "plain" })).toBe("invalid_request");
    expect(await errorFor({ resource: "https://other.example/mcp" })).toBe("invalid_target");
    expect(await errorFor({ resource: `${remote.endpoint}-other` })).toBe("invalid_target");
    expect(await errorFor({ prompt: "none" })).toBe("login_required");
    expect(await authorize(remote, client_id, { redirect_uri: "https://other.example/cb" })).toMatchObject({
      status: 400,
      back: null,
    });
  });

  test("a code with a changed redirect, a wrong verifier, or another client", async () => {
    const remote = await startRemote();
    const trade = await withCode(remote);
    expect((await trade({ redirect_uri: `${REDIRECT}/2` })).error).toBe("invalid_grant");
    expect((await trade({ code_verifier: "w".repeat(43) })).error).toBe("invalid_grant");
    expect((await trade({ client_id: (await register(remote)).client_id })).error).toBe("invalid_grant");
  });

  test("a reused code, which also ends what it gave", async () => {
    const remote = await startRemote();
    const trade = await withCode(remote);
    const tokens = await trade();
    expect(await statusWith(remote, tokens)).toBe(200);
    expect((await trade()).error).toBe("invalid_grant");
    expect(await statusWith(remote, tokens)).toBe(401);
  });

  test("a token for another audience", async () => {
    const remote = await startRemote();
    const tokens = await signIn(remote);
    remote.base = "https://moved.example.com";
    await remote.restart();
    expect(await statusWith(remote, tokens)).toBe(401);
    expect((await refresh(remote, tokens)).error).toBe("invalid_target");
  });

  test("anything else as a token, though the server's own still works", async () => {
    const remote = await startRemote({ MCP_AUTH_TOKEN: "the-token" });
    const { refresh_token } = await signIn(remote);
    for (const access_token of [refresh_token, remote.homebox.apiKey, ""])
      expect(await statusWith(remote, { access_token })).toBe(401);
    expect(await statusWith(remote, { access_token: "the-token" })).toBe(200);
  });

  test.each(["old", "current"])("a write under a read-only grant, in the %s era", async (era) => {
    const remote = await startRemote();
    const tokens = await signIn(remote);
    const renewed = await refresh(remote, tokens);
    expect([tokens.scope, renewed.scope]).toEqual(["inventory:read", "inventory:read"]);
    const { client, call } = await connectWith(remote, renewed, { era });
    expect((await client.listTools()).tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
    expect((await call("tools_write", { name: "tags_create", arguments: { name: "New" } })).text).toContain(
      "read-only",
    );
  });

  test("writing under READONLY=Y, whatever was chosen or granted before", async () => {
    const remote = await startRemote();
    const write = { ...passwordOf(remote.homebox), access: "write" };
    const earlier = await signIn(remote, write);
    await remote.restart({ READONLY: "Y" });
    expect((await (await connectWith(remote, earlier)).call("tools_write", { name: "x" })).text).toContain("read-only");
    expect((await signIn(remote, write)).scope).toBe("inventory:read");
  });

  test.each([
    [{ MCP_PUBLIC_URL: "" }, "needs MCP_PUBLIC_URL"],
    [{ MCP_PUBLIC_URL: "http://mcp.example.com" }, "must start with https://"],
    [{ MCP_OAUTH_CLIENT_SECRET: "shh" }, "needs MCP_OAUTH_CLIENT_ID"],
  ])("a start with %j", (env, message) => expect(startRemote(env)).rejects.toThrow(message));
});

describe("a grant", () => {
  test("survives a restart, encrypted, with a key of its own and no password", async () => {
    const remote = await startRemote({ MCP_OAUTH_SECRET: "a long secret" });
    const tokens = await signIn(remote);
    const log = remote.server.stderr();
    await remote.restart();
    expect(await (await connectWith(remote, tokens)).text("inventory_overview")).toContain("Garage");
    expect(await statusWith(remote, await refresh(remote, tokens))).toBe(200);
    expect(await keyNames(remote.homebox)).toEqual(["homebox-mcp: Assistant"]);
    await remote.server.close();
    const entries = await readdir(remote.dataDir, { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
    const everything = log + (await Promise.all(files.map((file) => readFile(file, "utf8")))).join("");
    for (const secret of [remote.homebox.password, tokens.access_token, tokens.refresh_token, '"hb_'])
      expect(everything).not.toContain(secret);
    expect((await stat(join(remote.dataDir, "oauth/grants.json"))).mode & 0o777).toBe(0o600);
  });

  test("in a file that cannot be read stops the start, and the file is kept", async () => {
    const remote = await startRemote();
    const tokens = await signIn(remote);
    const path = join(remote.dataDir, "oauth/grants.json");
    const saved = await readFile(path, "utf8");
    await expect(remote.restart({ MCP_OAUTH_SECRET: "another" })).rejects.toThrow("cannot be decrypted");
    expect(await readFile(path, "utf8")).toBe(saved);
    await writeFile(path, saved.replace('"version":1', '"version":2'));
    await expect(remote.restart()).rejects.toThrow("another version");
    await writeFile(path, saved);
    await remote.restart();
    expect(await statusWith(remote, tokens)).toBe(200);
  });

  test("that is revoked takes its own key with it, but never a pasted one", async () => {
    const remote = await startRemote();
    for (const tokens of [await signIn(remote, { apiKey: remote.homebox.apiKey }), await signIn(remote)]) {
      await postForm(remote, "revoke", { client_id: (await register(remote)).client_id, token: tokens.refresh_token });
      expect(await statusWith(remote, tokens)).toBe(200);
      await postForm(remote, "revoke", { client_id: tokens.clientId, token: tokens.refresh_token });
      expect(await statusWith(remote, tokens)).toBe(401);
    }
    await eventually(async () => expect(await keyNames(remote.homebox)).toEqual([]));
  });

  test("that is revoked by its access token takes its key with it too", async () => {
    const remote = await startRemote();
    const tokens = await signIn(remote);
    await postForm(remote, "revoke", { client_id: tokens.clientId, token: tokens.access_token });
    await eventually(async () => expect(await keyNames(remote.homebox)).toEqual([]));
  });

  test("ends when its key is revoked in Homebox, and not when Homebox is down", async () => {
    const remote = await startRemote({}, { homebox: { standIn: true } });
    const revoked = await signIn(remote);
    const kept = await signIn(remote, { apiKey: remote.homebox.apiKey });
    expect(await statusWith(remote, revoked)).toBe(200);
    const { id } = (await remote.homebox.api("GET", "/users/self/api-keys")).find(({ name }) =>
      name.includes("Assistant"),
    );
    await remote.homebox.api("DELETE", `/users/self/api-keys/${id}`);
    later(2 * MINUTE);
    await eventually(async () => expect(await statusWith(remote, revoked)).toBe(401));
    expect((await refresh(remote, revoked)).error).toBe("invalid_grant");
    await remote.homebox.close();
    expect(await statusWith(remote, kept)).toBe(200);
  });

  test("whose key is revoked in mid-conversation says to connect again, and then asks for a sign-in", async () => {
    const remote = await startRemote();
    const tokens = await signIn(remote);
    const { call, text } = await connectWith(remote, tokens);
    await text("inventory_overview");
    const keys = await remote.homebox.api("GET", "/users/self/api-keys");
    await remote.homebox.api("DELETE", `/users/self/api-keys/${keys.find(({ name }) => name.includes(":")).id}`);
    const reply = await call("tools_read", { name: "users_api_keys_list" });
    expect(reply.text).toContain("Connect again");
    expect(reply.text).not.toContain("HOMEBOX_API_KEY");
    await eventually(async () => expect(await statusWith(remote, tokens)).toBe(401));
  });

  test("outlives the 30 days that a newer Homebox gives a key by default", async () => {
    const remote = await startRemote({}, { homebox: { version: "nightly" } });
    const tokens = await signIn(remote);
    const { token } = await remote.homebox.api("POST", "/users/self/api-keys", { name: "Undated" });
    later(60 * 24 * 60 * MINUTE);
    await expect(remote.homebox.api("GET", "/users/self", undefined, { authorization: token })).rejects.toThrow("401");
    const { text } = await connectWith(remote, await refresh(remote, tokens));
    expect(await text("inventory_overview")).toContain("Garage");
  });

  test("whose code was never collected leaves no key behind", async () => {
    const remote = await startRemote();
    await (await authorize(remote, (await register(remote)).client_id)).submit(passwordOf(remote.homebox));
    const used = await signIn(remote);
    later(20 * MINUTE);
    await remote.restart();
    await eventually(async () => expect(await keyNames(remote.homebox)).toHaveLength(1));
    expect(await statusWith(remote, used)).toBe(200);
  });
});
