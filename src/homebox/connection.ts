import type { Operation } from "../../generated/operations.ts";

export type Credentials = { apiKey: string } | { username: string; password: string };

/** How to reach one person's collection. */
export interface Connection {
  /** As the owner typed it: `/api`, `/api/v1` and trailing slashes are allowed. */
  url: string;
  /** The base of links that people open. Defaults to `url`. */
  webUrl?: string;
  /** Missing credentials fail the first call, not the start. */
  credentials?: Credentials;
  /** For a key that is not from the settings: hears that Homebox refused it, and says what the caller should do. */
  onKeyRefused?: () => string;
  /** Name or id. Defaults to the user's own. */
  collection?: string;
  /** Extra headers for a proxy in front of Homebox. */
  headers?: Record<string, string>;
  timeoutMs: number;
  /** Hears Homebox's version at every sign-in. */
  onVersion?: (version: string) => void;
  /** The operations that the running Homebox has besides the generated ones. */
  addedOperations?: () => readonly Operation[];
}
