import { createCipheriv, createDecipheriv, randomBytes, scrypt } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { codeOf, Failure } from "../base/failure.ts";
import { parseJson } from "../base/json.ts";
import { writeWhole } from "../base/store.ts";

const FORMAT_VERSION = 1;
const FILE = "grants.json";
/** A file left empty by a power cut would stop the next start. */
const DURABLY = { flush: true };
const CIPHER = "aes-256-gcm";

/** All but `version` are base64. */
interface Sealed {
  version: number;
  salt: string;
  iv: string;
  tag: string;
  data: string;
}

export interface Vault<Content> {
  /** What was saved last, if anything. */
  content?: Content;
  save(content: Content): Promise<void>;
}

/** One encrypted file. One that cannot be read stops the start, and is never overwritten. */
export async function openVault<Content>(folder: string, secret: string | undefined): Promise<Vault<Content>> {
  const path = join(folder, FILE);
  const text = await readIfThere(path);
  const sealed = text === undefined ? undefined : ((parseJson(text) ?? {}) as Sealed);
  const startOver = "Or delete that file, and everyone signs in again.";
  if (sealed && sealed.version !== FORMAT_VERSION) {
    throw new Failure(`${path} is damaged or from another version. Restore it, or run that version. ${startOver}`);
  }
  const salt = sealed?.salt ?? randomBytes(16).toString("base64");
  const key = (await promisify(scrypt)(secret ?? (await ownSecret(folder, !sealed)), salt, 32)) as Buffer;
  const save = (content: Content): Promise<void> => writeWhole(path, JSON.stringify(seal(content, key, salt)), DURABLY);
  try {
    return { content: sealed && unseal(sealed, key), save };
  } catch {
    throw new Failure(`${path} cannot be decrypted. Set MCP_OAUTH_SECRET as it was when it was written. ${startOver}`);
  }
}

/** Fails as a start would, and makes no file. */
export async function checkVault(folder: string, secret: string | undefined): Promise<void> {
  if ((await readIfThere(join(folder, FILE))) !== undefined) await openVault(folder, secret);
}

async function ownSecret(folder: string, mayMake: boolean): Promise<string> {
  const path = join(folder, "secret");
  const kept = await readIfThere(path);
  if (kept || !mayMake) return kept?.trim() ?? "";
  const secret = randomBytes(32).toString("base64url");
  await writeWhole(path, secret, DURABLY);
  return secret;
}

async function readIfThere(path: string): Promise<string | undefined> {
  try {
    return await readFile(path, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new Failure(`${path} cannot be read (${codeOf(error)}).`);
  }
}

function seal(content: unknown, key: Buffer, salt: string): Sealed {
  const iv = randomBytes(12);
  const cipher = createCipheriv(CIPHER, key, iv);
  const data = Buffer.concat([cipher.update(JSON.stringify(content)), cipher.final()]).toString("base64");
  return {
    version: FORMAT_VERSION,
    salt,
    iv: iv.toString("base64"),
    tag: cipher.getAuthTag().toString("base64"),
    data,
  };
}

function unseal<Content>({ iv, tag, data }: Sealed, key: Buffer): Content {
  const decipher = createDecipheriv(CIPHER, key, Buffer.from(iv, "base64"), { authTagLength: 16 });
  decipher.setAuthTag(Buffer.from(tag, "base64"));
  return JSON.parse(Buffer.concat([decipher.update(data, "base64"), decipher.final()]).toString());
}
