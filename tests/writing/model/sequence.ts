import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Account } from "../../support/homebox.ts";
import { type Call, someCall } from "./calls.ts";
import { Dice, Impossible } from "./dice.ts";
import { type Action, attachFile, furnish, meddling, ownerActions, startingActions } from "./owner.ts";
import * as rules from "./rules.ts";
import { MISHAPS, type Mishap, type Reply, type startServer } from "./server.ts";
import { type Difference, differences, inWords, look, type State } from "./state.ts";

type Server = Awaited<ReturnType<typeof startServer>>;

/** What one action did, without what the owner did in the middle of it. */
interface Result extends Reply {
  before: State;
  after: State;
}

/** One random run of calls, confirmations, undos and the owner's own edits. It throws when a rule is broken. */
export class Sequence {
  /** All that has happened, for the message of a failure. */
  readonly story: string[] = [];
  readonly #dice: Dice;
  readonly #homebox: Account;
  readonly #server: Server;
  readonly #letTimePass: () => void;
  readonly #changes: rules.Change[] = [];
  readonly #previews: { call: Call; confirm: string; state: State }[] = [];
  #held: { deliver(): Promise<unknown>; allowed: Difference[]; call?: Call; changeId?: string } | undefined;
  /** While a lost request may yet arrive, the server may refuse what could collide with it. */
  #isInDoubt = false;
  /** The server hears nothing of the owner's edits, so it may refuse a call or miss a thing, but must do no harm. */
  readonly #isDeaf: boolean;

  constructor(seed: number, homebox: Account, server: Server, letTimePass: () => void) {
    this.#dice = new Dice(seed);
    this.#isDeaf = seed % 3 === 0;
    this.#homebox = homebox;
    this.#server = server;
    this.#letTimePass = letTimePass;
  }

  async run(steps: number): Promise<void> {
    const dice = this.#dice;
    await furnish(this.#homebox, dice);
    await this.#look();
    for (const action of startingActions) await this.#ownerDoes(action);
    for (let done = 0; done < steps; ) {
      try {
        await this.#step();
        done++;
      } catch (error) {
        if (!(error instanceof Impossible)) throw error;
      }
    }
    await this.#wait();
    this.#check(dice.seen.halfMade.map((key) => `${key} was left half made`));
  }

  #step(): Promise<unknown> {
    const dice = this.#dice;
    if (this.#isInDoubt && dice.chance(40)) return this.#wait();
    if (this.#previews.length > 0 && dice.chance(35)) return this.#confirm(dice.below(this.#previews.length));
    // Homebox has no conditional writes, so nothing could keep a held request from overwriting the owner.
    if (!this.#held && dice.chance(15)) return this.#ownerDoes(dice.oneOf(ownerActions));
    if (dice.chance(30)) return this.#undo(dice.oneOf(this.#changes.slice(dice.chance(70) ? -3 : 0)));
    return this.#call(someCall(dice));
  }

  async #call(call: Call): Promise<void> {
    const { state } = this.#dice.seen;
    if (call.inInbox) writeFileSync(join(this.#server.inbox, call.inInbox.name), call.inInbox.content);
    const wanted = rules.meant(call, state);
    let result = await this.#send(call.tool, call.args, wanted ?? [], call, this.#someMishap());
    const confirm = /confirm="(\w+)"$/.exec(result.text)?.[1];
    if (confirm) {
      this.#check(rules.nothingElseChanged([], state, result.after));
      this.#previews.push({ call, confirm, state });
      if (!this.#held && this.#dice.chance(40)) await this.#ownerDoes(this.#dice.oneOf(meddling));
      return this.#dice.chance(70) ? this.#confirm(this.#previews.length - 1) : undefined;
    }
    if (result.met === "cancelled" && wanted) {
      const rest = wanted.filter((one) => rules.allWasDone([one], result.after).length > 0);
      result = await this.#send(call.tool, call.args, rest, call);
    }
    this.#checkEnding(result, wanted);
  }

  async #confirm(index: number): Promise<void> {
    const [{ call, confirm, state }] = this.#previews.splice(index, 1);
    // Whatever has happened since the preview, only what the call would mean now may be done.
    const wanted = rules.meant(call, this.#dice.seen.state);
    const result = await this.#send(call.tool, { confirm }, wanted ?? [], call, this.#someMishap());
    this.#check(rules.nothingUnseenWasOverwritten(state, result.before, result.after));
    if (differences(state, result.before).length === 0) this.#checkEnding(result, wanted);
  }

  async #undo(change: rules.Change): Promise<void> {
    const allowed = rules.mayGoBack(change, this.#dice.seen.state);
    const args = { change: change.id };
    const { before, after, met } = await this.#send("changes_undo", args, allowed, undefined, this.#someMishap());
    if (!met && !this.#isInDoubt) this.#check(rules.allWasDone(rules.dueBack(change, before, after), after));
    change.left = rules.remainsOf(change, differences(before, after));
  }

  async #ownerDoes(action: Action): Promise<Difference[]> {
    if (this.#isDeaf) this.#server.proxy.muteWebSocket();
    await action(this.#homebox, this.#dice);
    const before = this.#dice.seen.state;
    this.story.push("The owner works in Homebox");
    const did = differences(before, await this.#look());
    this.#tell(did);
    return did;
  }

  /** A held request arrives, and then enough time passes that no other can. */
  async #wait(): Promise<void> {
    const held = this.#held;
    const before = this.#dice.seen.state;
    this.story.push(held ? "The held request arrives, and minutes pass" : "Minutes pass");
    await held?.deliver();
    this.#letTimePass();
    this.#held = undefined;
    this.#isInDoubt = false;
    await this.#settle();
    const after = await this.#look();
    this.#remember(held?.changeId, before, after);
    this.#check(rules.nothingElseChanged(held?.allowed ?? [], before, after, held?.call));
  }

  /** Makes a call, and holds it to the rules that no mishap excuses. */
  async #send(tool: string, args: Call["args"], allowed: Difference[], call?: Call, mishap?: Mishap): Promise<Result> {
    const before = structuredClone(this.#dice.seen.state);
    const reply = await this.#server.call(tool, args, mishap);
    const note = reply.met ? ` (write ${mishap.nth}: ${reply.met})` : "";
    this.story.push(`${tool} ${this.#withKeys(args)}${note}`, ...reply.text.slice(0, 600).split("\n").map(quoted));
    if (reply.met?.startsWith("killed") && !reply.deliver) await this.#whileDown(before);
    const changeId = await this.#settle();
    const after = await this.#look();
    this.#remember(changeId, before, after);
    if (reply.met && reply.met !== "cancelled") this.#isInDoubt = true;
    if (reply.deliver) this.#held = { deliver: reply.deliver, allowed, call, changeId };
    this.#check([
      ...rules.nothingElseChanged(allowed, before, after, call),
      ...(call ? rules.mergeLostNothing(call, before, after) : []),
    ]);
    return { ...reply, before, after };
  }

  /** The owner attaches a file before the server is back, which it must not take for its own. */
  async #whileDown(before: State): Promise<void> {
    await this.#look();
    const { focus, seen } = this.#dice;
    if (!focus.startsWith("item") || !before[focus] || !seen.state[focus]) return;
    const did = await this.#ownerDoes((homebox, dice) => attachFile(homebox, dice, focus));
    for (const { key, slot, to } of did) before[key] = { ...before[key], [slot]: to };
  }

  /** Success means all was done. Failure needs a reason. */
  #checkEnding({ isError, met, after }: Result, wanted: Difference[] | undefined): void {
    if (this.#isDeaf) return;
    if (!isError) this.#check(rules.allWasDone(wanted ?? [], after));
    else if (wanted?.length && !met && !this.#isInDoubt) this.#check(["It was refused for no reason"]);
  }

  #someMishap(): Mishap | undefined {
    const dice = this.#dice;
    if (this.#held || !dice.chance(30)) return undefined;
    return { kind: dice.oneOf(MISHAPS), nth: dice.oneOf([1, 1, 1, 2, 3]) };
  }

  /** A look at the history settles what is open. Gives the id of our latest change. */
  async #settle(): Promise<string | undefined> {
    const { text } = await this.#server.call("changes_list", { limit: 100 });
    return /^[\da-z]{8,9}(?= \d{4}-)/m.exec(text)?.[0];
  }

  #remember(id: string | undefined, before: State, after: State): void {
    const did = differences(before, after);
    this.#tell(did);
    if (did.length === 0 || !id) return;
    const known = this.#changes.find((change) => change.id === id);
    if (known) {
      // A request that lands late adds only its own differences, not what others changed in between.
      const soFar = structuredClone(known.after);
      for (const { key, slot, to } of did) {
        if (after[key]) soFar[key] = { ...soFar[key], [slot]: to };
        else delete soFar[key];
      }
      Object.assign(known, { after: soFar, did: [...known.did, ...did], left: [...known.left, ...did] });
    } else this.#changes.push({ id, before, after, did, left: did });
    this.story.push(`    That is change ${id}`);
  }

  async #look(): Promise<State> {
    this.#dice.seen = await look(this.#homebox);
    this.#check(rules.noCycles(this.#dice.seen.state));
    return this.#dice.seen.state;
  }

  #withKeys(args: object): string {
    const { ids } = this.#dice.seen;
    return Object.keys(ids).reduce((text, key) => text.replaceAll(ids[key], key), JSON.stringify(args));
  }

  #tell(did: Difference[]): void {
    this.story.push(...did.map((one) => `    ${inWords(one)}`));
  }

  #check(complaints: string[]): void {
    if (complaints.length > 0) throw new Error(complaints.join("\n"));
  }
}

const quoted = (line: string) => `  > ${line}`;
