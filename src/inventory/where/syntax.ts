import { Failure } from "../../base/failure.ts";
import { quote } from "../../base/text.ts";
import { checkLength } from "../references.ts";

export interface Term {
  kind: "term";
  /** In lower case; `text` for a bare word. */
  key: string;
  /** The key as it was written, which may be the name of a custom field. */
  written?: string;
  /** The custom field's name, for the key `field`. */
  field?: string;
  /** Any one of these may match. */
  values: Value[];
}

export interface Value {
  operator: "" | "=" | ">" | ">=" | "<" | "<=";
  text: string;
  /** Quoted text is never read as a range or a pattern. */
  quoted: boolean;
}

export type Expression = Term | { kind: "not"; part: Expression } | { kind: "and" | "or"; parts: Expression[] };

const MAX_DEPTH = 30;
const QUOTED = /"((?:[^"\\]|\\.)*)"|[“„]([^“”]*)[“”]|'((?:[^']|'(?=\p{L}))*)'(?=[\s),:<>=]|$)/uy;
/** A comma starts the next value, unless it groups the digits of a number. */
const BARE = /(?:[^\s(),"|]|(?<=\d),(?=\d{1,2}(?![\d-])|\d{3}(?![\d-]))|(?<=\d)")+/y;

/** A word before a colon or a comparison. A MAC address has colons too, and is no key. */
const KEY = /(?!(?:[\da-f]{2}:){2})(\p{L}[\p{L}\p{N}_.-]*)(?=:|\s*(?:[<>=]|!=))/iuy;
const AFTER_KEY = /:|\s*(?:[<>=]|!=)/y;

/** Reads GitHub's search syntax: terms side by side must all hold, and that binds tighter than `OR`. */
export function parseWhere(source: string): Expression {
  checkLength(source, "where");
  return new Parser(source).whole();
}

export function termsOf(expression: Expression): Term[] {
  if (expression.kind === "term") return [expression];
  return expression.kind === "not" ? termsOf(expression.part) : expression.parts.flatMap(termsOf);
}

class Parser {
  readonly #source: string;
  #at = 0;

  constructor(source: string) {
    this.#source = source;
  }

  whole(): Expression {
    if (this.#source.trim() === "") return { kind: "and", parts: [] };
    const expression = this.#either(0);
    if (this.#at < this.#source.length) this.#fail('a ")" that was never opened');
    return expression;
  }

  #either(depth: number): Expression {
    const parts = [this.#all(depth)];
    while (this.#take(/(?:OR|or|\|\|)(?=[\s(]|$)/y)) parts.push(this.#all(depth));
    return parts.length > 1 ? { kind: "or", parts } : (parts[0] as Expression);
  }

  #all(depth: number): Expression {
    const parts: Expression[] = [];
    for (this.#take(/\s*/y); !this.#sees(/$|\)|(?:OR|or|\|\|)(?=[\s(]|$)/y); this.#take(/[\s,]*/y)) {
      if (parts.length > 0) this.#take(/(?:AND|and|&&)\s+/y);
      parts.push(this.#one(depth));
    }
    if (parts.length === 0) this.#fail("nothing where a condition belongs");
    return parts.length > 1 ? { kind: "and", parts } : (parts[0] as Expression);
  }

  #one(depth: number): Expression {
    if (depth > MAX_DEPTH) this.#fail(`more than ${MAX_DEPTH} levels of nesting`);
    if (this.#take(/[-!](?=\S)|(?:NOT|not)(?:\s+|(?=\())/y)) return { kind: "not", part: this.#one(depth + 1) };
    if (!this.#take(/\(/y)) return this.#term();
    const inner = this.#either(depth + 1);
    if (!this.#take(/\)/y)) this.#fail('a "(" that is never closed');
    return inner;
  }

  #term(): Expression {
    if (this.#take(/fields?\./iy)) {
      const field = this.#fieldName();
      if (!this.#sees(AFTER_KEY)) this.#fail(`no value for the field. Write field.${quote(field)}:value`);
      return this.#comparison({ key: "field", field });
    }
    const written = this.#take(KEY)?.[1] ?? this.#quotedKey();
    if (!written) return { kind: "term", key: "text", values: [this.#value()] };
    const field = /^fields?\.(.+)/is.exec(written)?.[1];
    if (field) return this.#comparison({ key: "field", field });
    const key = written.toLowerCase();
    if ((key === "has" || key === "no") && this.#take(/:fields?\./iy)) {
      return { kind: "term", key, field: this.#fieldName(), values: [] };
    }
    return this.#comparison({ key, written });
  }

  /** As in `"Drink by":<2032`. */
  #quotedKey(): string | undefined {
    const start = this.#at;
    const text = this.#quoted();
    if (text && this.#sees(AFTER_KEY)) return text;
    this.#at = start;
    return undefined;
  }

  /** What follows a key. `maker!=Acme` and `maker:!Acme` are `-maker:Acme`. */
  #comparison(subject: Omit<Term, "kind" | "values">): Expression {
    this.#take(/:/y);
    const isNegated = this.#take(/\s*(?:!=|<>)\s*|!/y);
    const term: Term = { kind: "term", ...subject, values: this.#values() };
    return isNegated ? { kind: "not", part: term } : term;
  }

  #fieldName(): string {
    return this.#quoted() ?? this.#take(/(?:[^\s:<>=()"!]|!(?!=))+/y)?.[0] ?? this.#fail("no name after field.");
  }

  #values(): Value[] {
    const values = [this.#value()];
    while (this.#take(/[,|](?=[^\s)|])/y)) values.push(this.#value());
    return values;
  }

  #value(): Value {
    const operator = (this.#take(/\s*(>=|<=|>|<|=)\s*/y)?.[1] ?? "") as Value["operator"];
    const quoted = this.#quoted();
    if (quoted !== undefined && quoted.trim() !== "") return { operator, text: quoted, quoted: true };
    if (quoted === undefined && this.#sees(/"/y)) this.#fail("a quote that is never closed");
    const text = quoted === undefined ? this.#take(BARE)?.[0] : undefined;
    if (!text)
      this.#fail(
        'no value. Write it straight after the colon, as in tag:Tools or in:"Living Room"; no:KEY finds blanks',
      );
    return { operator, text, quoted: false };
  }

  #quoted(): string | undefined {
    const match = this.#take(QUOTED);
    return match && (match[1]?.replace(/\\(.)/g, "$1") ?? match[2] ?? match[3]);
  }

  #sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    return pattern.test(this.#source);
  }

  #take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#source) ?? undefined;
    if (match) this.#at += match[0].length;
    return match;
  }

  #fail(problem: string): never {
    const before = this.#source.slice(Math.max(0, this.#at - 30), this.#at);
    throw new Failure(`where has ${problem} (${before ? `after ${quote(before)}` : "at its start"}).`);
  }
}
