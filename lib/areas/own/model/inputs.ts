/** Longer ones are seldom shared, and would take much memory. */
const longestSpelling = 2000;

/** Equal only for equal values of one type. The stand-in for an unknown value is spelled as an empty object. */
function spell(value: unknown): string {
  if (value instanceof Map) return `(${spell([...value.keys()])}${spell([...value.values()])})`;
  if (Array.isArray(value)) return `[${value.map(spell).join()}]`;
  return typeof value === 'bigint' ? String(value) : JSON.stringify(value);
}

/** Several checks read the same fields of a resource, one after another. */
const spellings = new WeakMap<object, string>();

function spellOnce(value: unknown): string {
  if (typeof value !== 'object' || !value) return spell(value);
  if (!spellings.has(value)) spellings.set(value, spell(value));
  return spellings.get(value) ?? '';
}

/**
 * Gives a function that spells all that an expression can read of some values, so that resources which agree on it
 * share one answer. A variable that is named without a field counts whole.
 */
export function inputsOf(
  source: string,
  variables: string[],
): (values: Record<string, unknown>) => string | undefined {
  const mention = new RegExp(String.raw`\b(${variables.join('|')})\b(?:\.(\w+)\b(?!\s*[(/]))?`, 'g');
  const read = [...new Map([...source.matchAll(mention)].map((match) => [match[0], match])).values()];
  return (values) => {
    const parts = read.map(([, name = '', field]) => {
      const value = values[name];
      return spellOnce(field && value instanceof Map ? value.get(field) : value);
    });
    const spelling = parts.join();
    return spelling.length > longestSpelling ? undefined : spelling;
  };
}
