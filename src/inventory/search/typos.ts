const KEY_ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const SOUND_ALIKE = ["aeiouy", "ckq", "csz", "gj", "dt", "bp", "fv", "mn", "vw"];
const IMPOSSIBLE = 9;

/** How many typos a word of this length may hold. Short words have too many real neighbours. */
export function typosAllowed(word: string): number {
  if (/\d/.test(word) || word.length < 5) return 0;
  return word.length < 8 ? 1 : 2;
}

/**
 * Counts letters dropped, added, swapped, or replaced by one that sounds alike or lies beside it on the keyboard.
 * Other replacements make another word ("projector", "protector"), which plain edit distance cannot tell.
 */
export function typosBetween(typed: string, term: string): number {
  if (typed[0] !== term[0] && typed[0] !== term[1] && !soundAlike(typed[0], term[0])) return IMPOSSIBLE;
  const rows = [Array.from({ length: term.length + 1 }, (_, column) => column)];
  const cost = (row: number, column: number): number => rows[row]?.[column] ?? IMPOSSIBLE;
  for (let row = 1; row <= typed.length; row++) {
    const current = [row];
    rows.push(current);
    for (let column = 1; column <= term.length; column++) {
      const a = typed[row - 1];
      const b = term[column - 1];
      const isSwap = a === term[column - 2] && b === typed[row - 2];
      current.push(
        Math.min(
          cost(row - 1, column) + 1,
          cost(row, column - 1) + 1,
          cost(row - 1, column - 1) + replacementCost(a, b),
          isSwap ? cost(row - 2, column - 2) + 1 : IMPOSSIBLE,
        ),
      );
    }
  }
  // Dropping one letter and adding another in its place is a replacement too, and must not pass as two typos.
  const differing =
    typed.length === term.length ? [...typed].filter((letter, index) => letter !== term[index]).length : 0;
  const typos = cost(typed.length, term.length);
  return differing === 1 && typos > 1 ? IMPOSSIBLE : typos;
}

function replacementCost(a = "", b = ""): number {
  if (a === b) return 0;
  return isLikelyTypo(a, b) ? 1 : IMPOSSIBLE;
}

function isLikelyTypo(a = "", b = ""): boolean {
  const isLatin = /[a-z]/.test(a) && /[a-z]/.test(b);
  return !isLatin || soundAlike(a, b) || KEY_ROWS.some((row) => row.includes(a + b) || row.includes(b + a));
}

function soundAlike(a = "", b = ""): boolean {
  return SOUND_ALIKE.some((group) => group.includes(a) && group.includes(b));
}
