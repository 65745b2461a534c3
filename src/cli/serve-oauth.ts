import { type OAuth, startOAuth, type TokenHolder } from "../auth/oauth.ts";
import type { OAuthSettings } from "../auth/settings.ts";
import { ensureDataDir } from "../base/folders.ts";
import { log } from "../base/log.ts";
import { atMost } from "../base/waiting.ts";
import type { Web } from "../mcp/http/listen.ts";
import type { App } from "./app.ts";
import type { Access } from "./workspaces.ts";

const WAIT_FOR_OWNER_MS = 1000;
const CONNECT_AGAIN =
  "Homebox no longer accepts this sign-in: its API key was revoked or has expired. Connect again from your assistant.";

/** A person who has signed in. Their sessions and links are theirs across clients; each grant has its own access. */
export interface Person {
  id: string;
  access: Access;
  /** Whether this grant still stands. */
  isAdmitted(): Promise<boolean>;
}

export interface People {
  routes: Web;
  identify(request: Request): Promise<Person | Response>;
  /** The least access under a grant, if that still stands. */
  readAccess(grantId: string): Promise<Access | undefined>;
  close(): Promise<void>;
}

export async function admitPeople(app: App, settings: OAuthSettings): Promise<People> {
  await ensureDataDir(app.settings.dataDir);
  const oauth = await startOAuth(settings, (grantId) => app.workspaces.drop(grantId));
  const open = settings.users.length === 0;
  log(`OAuth at ${settings.endpoint} for ${open ? "every Homebox account" : "the accounts in MCP_OAUTH_USERS"}`);
  const ownerId = ownerFinder(app);
  return {
    ...oauth,
    async identify(request) {
      const holder = await oauth.identify(request);
      if (holder instanceof Response) return holder;
      // Homebox lets anyone register unless told otherwise, so having an account proves nothing about this machine.
      const guest = open && holder.login.userId !== (await ownerId());
      return {
        id: holder.login.userId,
        access: accessOf(app, oauth, holder, guest),
        isAdmitted: async () => (await oauth.liveLogin(holder.grantId)) !== undefined,
      };
    },
    async readAccess(grantId) {
      const login = await oauth.liveLogin(grantId);
      return login && accessOf(app, oauth, { grantId, login, write: false }, true);
    },
  };
}

function accessOf({ settings }: App, oauth: OAuth, { grantId, login, write }: TokenHolder, guest: boolean): Access {
  const { permissions, connection } = settings;
  const onKeyRefused = (): string => {
    oauth.doubt(login);
    return CONNECT_AGAIN;
  };
  return {
    id: grantId,
    connection: { ...connection, credentials: { apiKey: login.apiKey }, onKeyRefused },
    permissions: { write: write && permissions.write, admin: write && permissions.admin, guest },
  };
}

/** Finds the Homebox user whose credentials are in the settings. Until that works, nobody is taken for them. */
function ownerFinder(app: App): () => Promise<string | undefined> {
  let id: string | undefined;
  let finding: Promise<unknown> | undefined;
  const find = async (): Promise<void> => {
    try {
      id = (await app.workspaces.get(app.owner)).homebox.identity.userId;
    } catch {
      setTimeout(() => {
        finding = undefined;
      }, 60_000).unref();
    }
  };
  return async () => {
    if (app.owner.connection.credentials) finding ??= atMost(WAIT_FOR_OWNER_MS, find());
    await finding;
    return id;
  };
}
