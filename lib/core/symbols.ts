// Models and checks deal in text, so a symbol is spelled as a word that survives their canonical forms.
// Two spellings are equal only where the symbols provably are.

const spelling = /unknown[0-9a-f]{12}/;

/** `digest` is of what the symbol stands for, in hexadecimal, so that every review spells it alike. */
export function spellSymbol(digest: string): string {
  return `unknown${digest.slice(0, 12)}`;
}

/** Stands in for an id that Google will choose, where that must be eight hexadecimal digits, as in a cluster's tag. */
export const pendingId = '00000000';

export function holdsSymbol(text: string): boolean {
  return spelling.test(text);
}

/** Nothing at all is known of it, whereas a new account in a known project merely holds a symbol. */
export function isSymbol(text: string): boolean {
  return spelling.exec(text)?.[0] === text;
}

export function replaceSymbols(text: string, replacement: (symbol: string) => string): string {
  return text.replace(new RegExp(spelling, 'g'), replacement);
}

/** A text's symbols, and the stretches around them, which are one more. */
export function splitAtSymbols(text: string): { stretches: string[]; symbols: string[] } {
  return { stretches: text.split(spelling), symbols: text.match(new RegExp(spelling, 'g')) ?? [] };
}
