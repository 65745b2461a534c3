import type { Incoming } from "./http.ts";
import type { Collection, Store, Token, User } from "./store.ts";

export interface Call extends Incoming {
  store: Store;
  /** The route's first and second placeholders. */
  id: string;
  subId: string;
}

export interface SignedInCall extends Call {
  token: Token;
  user: User;
  collection: Collection;
}

/**
 * Handlers by `METHOD /path`, in which `:name` stands for a UUID and `*name` for any text.
 * A handler returns a `Reply`, a value to send as JSON, or nothing for 204.
 */
export type Routes<C extends Call = SignedInCall> = Record<string, (call: C) => unknown>;
