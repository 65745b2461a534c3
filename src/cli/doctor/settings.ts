import { checkVault } from "../../auth/vault.ts";
import type { Env } from "../../base/env.ts";
import { readAdmission } from "../admission.ts";
import { createApp } from "../app.ts";
import { readHttpSettings } from "../http-settings.ts";
import { ok, type Verdict } from "./finding.ts";

/** Reads the settings as a start would. Plug-ins have a check of their own. */
export async function checkSettings(env: Env): Promise<Verdict> {
  const app = await createApp({ ...env, HOMEBOX_MCP_TOOLS_DIR: undefined, SCOUT_ROOTS: undefined }, "once");
  await app.close();
  const { transport, permissions } = app.settings;
  const { oauth } = transport === "http" ? readAdmission(env, app.settings, readHttpSettings(env)) : {};
  if (oauth) await checkVault(oauth.folder, oauth.secret);
  const access = permissions.write ? "read and write" : "read-only (READONLY=N allows changes)";
  return ok(`${transport}, ${access}${permissions.admin ? ", admin" : ""}`);
}
