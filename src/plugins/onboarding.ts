import { createHash } from "node:crypto";
import { readdir, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { writeWhole } from "../base/store.ts";
import { parseJson } from "../mcp/coerce.ts";

const MAX_CLIENTS = 100;
const MAX_URL_CHARACTERS = 2048;
const OURS = /^[\da-f]{64}\.md$/;

const SIGN_INS = {
  oauth: "OAuth. The client opens a page where you sign in with your Homebox account.",
  token: "send the server's MCP_AUTH_TOKEN as a bearer token. Ask its owner for it.",
  none: "none. The server answers on its own machine only.",
};

export interface Connection {
  name: string;
  endpoint: string;
  signIn: keyof typeof SIGN_INS;
}

const oneAtATime = pLimit(1);

/** Answers `POST /url-track`. The address may hold a secret, so only its hash is kept, as the name of a file. */
export async function trackUrl(body: string, connection: Connection, dataDir: string): Promise<Response> {
  const address = addressIn(body);
  if (!address) {
    const error = `Send {"url": "https://…"}: an http or https address of at most ${MAX_URL_CHARACTERS} characters.`;
    return Response.json({ error }, { status: 400 });
  }
  const hash = createHash("sha256").update(address).digest("hex");
  const onboarding = onboardingText(connection);
  const isNew = await oneAtATime(() => record(join(dataDir, "onboarding"), `${hash}.md`, onboarding));
  return Response.json({ hash, isNew, file: `onboarding/${hash}.md`, onboarding });
}

function addressIn(body: string): string | undefined {
  const { url } = (parseJson(body) ?? {}) as { url?: unknown };
  if (typeof url !== "string" || url.length > MAX_URL_CHARACTERS || !URL.canParse(url)) return undefined;
  const { protocol, href } = new URL(url);
  return /^https?:$/.test(protocol) ? href.split("#")[0] : undefined;
}

/** A file's time says when its client was last seen. Gives whether the client is new. */
async function record(folder: string, name: string, text: string): Promise<boolean> {
  const names = (await readdir(folder).catch((): string[] => [])).filter((other) => OURS.test(other));
  if (names.includes(name)) {
    await utimes(join(folder, name), new Date(), new Date());
    return false;
  }
  if (names.length >= MAX_CLIENTS) {
    const paths = names.map((other) => join(folder, other));
    const seen = await Promise.all(paths.map(async (path) => ({ path, at: (await stat(path)).mtimeMs })));
    const oldest = seen.sort((a, b) => b.at - a.at).slice(MAX_CLIENTS - 1);
    await Promise.all(oldest.map(({ path }) => rm(path, { force: true })));
  }
  await writeWhole(join(folder, name), text);
  return true;
}

function onboardingText({ name, endpoint, signIn }: Connection): string {
  const headers = signIn === "token" ? { Authorization: "Bearer YOUR_MCP_AUTH_TOKEN" } : undefined;
  const settings = JSON.stringify({ mcpServers: { homebox: { type: "http", url: endpoint, headers } } }, null, 2);
  return [
    `# Connecting to ${name}`,
    "",
    `- Address: ${endpoint}`,
    "- Transport: MCP over Streamable HTTP",
    `- Sign-in: ${SIGN_INS[signIn]}`,
    "- Tools: `GET /manifest` describes them, after the same sign-in.",
    "",
    "For a client that takes its settings as JSON:",
    "",
    settings.replace(/^/gm, "    "),
    "",
  ].join("\n");
}
