import { parseExpression } from './syntax';

interface CanonicalExpression {
  text: string;
  /** False when the text is not CEL that we can read, and so is compared as it stands. */
  parsed: boolean;
}

/** One spelling for a CEL expression: layout and quote style go, and string literals stay. */
export function canonicalExpression(source: string): CanonicalExpression {
  const parsed = parseExpression(source);
  return parsed ? { text: parsed.text, parsed: true } : { text: source.trim(), parsed: false };
}
