import { stemmer } from "stemmer";
import { fold } from "../../base/text.ts";
import { fullSpelling, isSemitic, plainSpelling, semiticStem } from "./semitic.ts";

const CJK = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー";
const WORD = new RegExp(`[${CJK}]+|(?:(?![${CJK}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
const IS_CJK = new RegExp(`^[${CJK}]`, "u");
const SPELLED_OUT: Record<string, string> = { ä: "ae", ö: "oe", ü: "ue", ø: "oe", å: "aa" };

/** Words that say how a question is put, not what it is about. */
const STOP_WORDS = new Set(
  `a an and any are at be by can could did do does find for from got have how i in inside is it its me mine my of on one
  or our put some something that the there these thing things this those to use used was we were what wheres where which
  with de del el en la las los mi mis para un una y der die das ein eine im mein meine und wo ist du des et le les ma mon une`.split(
    /\s+/,
  ),
);

/** One word of a query, with each indexed term that counts as it. */
export interface Word {
  text: string;
  forms: string[];
  isStop: boolean;
}

/** The terms to index for a text. `joined` adds neighbours run together, so "table saw" is found by "tablesaw". */
export function indexTerms(text: string, joined: boolean): string[] {
  const terms = new Set<string>();
  for (const spelling of spellings(text)) {
    let previous = "";
    for (const word of split(spelling)) {
      if (IS_CJK.test(word)) {
        for (const term of [...word, ...pairsOf(word)]) terms.add(term);
        previous = "";
        continue;
      }
      terms.add(word).add(stem(word));
      if (joined && previous) terms.add(stem(previous + word));
      if (joined) for (const run of word.match(/\p{L}{2,}|\p{N}{2,}/gu) ?? []) terms.add(run);
      previous = word;
    }
  }
  return [...terms];
}

export function queryWords(query: string): Word[] {
  const [plain = [], spelledOut = plain] = spellings(query).map(split);
  const words = plain.flatMap((text, index): Word[] => {
    if (IS_CJK.test(text)) return pairsOf(text).map((pair) => ({ text: pair, forms: [pair], isStop: false }));
    const forms = [text, spelledOut[index] ?? text, ...irregularForms(text)].flatMap((form) => [form, stem(form)]);
    return [{ text, forms: [...new Set(forms)], isStop: STOP_WORDS.has(text) }];
  });
  return words.every((word) => word.isStop) ? words.map((word) => ({ ...word, isStop: false })) : words;
}

const stems = new Map<string, string>();

export function stem(word: string): string {
  if (word.length < 4 || /\d/.test(word)) return word;
  let known = stems.get(word);
  if (known === undefined) {
    known = /^[a-z]+$/.test(word) ? stemmer(word) : semiticStem(withoutSlavicEnding(word));
    if (stems.size > 20_000) stems.clear();
    stems.set(word, known);
  }
  return known;
}

function withoutSlavicEnding(word: string): string {
  return word.replace(/(?<=\p{sc=Cyrillic}{3})(?:ами|ями|ов|ев|[аеиоуыэюяь]{1,2})$/u, "");
}

/** What the stemmer does not know: some plurals, and the thing that does a job ("printing", "printer"). */
function irregularForms(word: string): string[] {
  if (word.length < 4) return [];
  if (word.length > 6 && word.endsWith("ing")) return [word.replace(/ing$/, "er")];
  if (word.endsWith("ves")) return [word.replace(/ves$/, "f"), word.replace(/ves$/, "fe")];
  if (/fe?$/.test(word)) return /(kni|li|wi)fe$|(l|ea|oa|ar)f$/.test(word) ? [word.replace(/fe?$/, "ves")] : [];
  if (word === "mice") return ["mouse"];
  return word === "mouse" ? ["mice"] : [];
}

/** Folded, and also with its umlauts or Hebrew vowels spelled out. */
export function spellings(text: string): string[] {
  if (isSemitic(text)) return [plainSpelling(fold(text)), fullSpelling(fold(text))];
  if (!/[äöüøå]|\u0308/i.test(text)) return [fold(text)];
  const spelledOut = text
    .normalize()
    .toLowerCase()
    .replace(/[äöüøå]/g, (letter) => SPELLED_OUT[letter] ?? letter);
  return [fold(text), fold(spelledOut)];
}

function split(folded: string): string[] {
  const text = folded.replace(/'s\b/g, "s").replace(/(?<=\p{L}{2})'/gu, "");
  return text.match(/^[ -~]*$/.test(text) ? /[a-z\d]+/g : WORD) ?? [];
}

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((second, index) => characters[index] + second);
}
