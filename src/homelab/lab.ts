import { type Env, envBetween, envText } from "../base/env.ts";
import type { AnsibleInventory } from "./ansible/model.ts";

const INVENTORY_KEPT_MS = 5_000;

/** The home lab's settings, and what is kept from one call to the next. */
export class Lab {
  readonly timeoutMs: number;
  readonly inventoryPath: string | undefined;
  /** The file of Home Assistant scene presets. Empty if there is none. */
  readonly scenesPath: string;
  #inventory?: { reading: Promise<AnsibleInventory>; at: number };
  readonly #kept = new Map<string, unknown>();
  readonly #closers: (() => Promise<unknown>)[] = [];

  constructor(readonly env: Env) {
    this.timeoutMs = envBetween(env, "HOMELAB_TIMEOUT_MS", 5_000, 1, 600_000);
    this.inventoryPath = envText(env, "ANSIBLE_INVENTORY_PATH");
    this.scenesPath = envText(env, "HA_SCENES_FILE") ?? "";
  }

  async inventory(): Promise<AnsibleInventory | undefined> {
    const path = this.inventoryPath;
    if (!path) return undefined;
    if (!this.#inventory || performance.now() - this.#inventory.at > INVENTORY_KEPT_MS) {
      const reading = import("./ansible/files.ts").then(({ readInventory }) => readInventory(path));
      this.#inventory = { reading, at: performance.now() };
    }
    return this.#inventory.reading;
  }

  forgetInventory(): void {
    this.#inventory = undefined;
  }

  /** Makes something once, such as a session, and ends it when the server stops. */
  keep<T>(key: string, make: () => T, end: (kept: T) => Promise<unknown>): T {
    if (!this.#kept.has(key)) {
      const kept = make();
      this.#kept.set(key, kept);
      this.#closers.push(() => end(kept));
    }
    return this.#kept.get(key) as T;
  }

  async close(): Promise<void> {
    this.#kept.clear();
    await Promise.allSettled(this.#closers.splice(0).map((end) => end()));
  }
}
