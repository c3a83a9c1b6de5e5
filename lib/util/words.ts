// The first use of Intl takes longer than a command takes to read a plan, so the usual cases go without it.

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  const number = Number.isInteger(count) && count < 1000 ? count : count.toLocaleString('en');
  return `${number} ${count === 1 ? noun : nouns}`;
}

/** "a, b and c", or "a, b, c and 4 more" past the limit. */
export function listOf(items: readonly string[], limit = 4): string {
  const shown = Math.min(items.length, limit) - 1;
  const last = items.length > limit ? `${items.length - shown} more` : items.at(-1);
  return items.length < 2 ? items.join() : `${items.slice(0, shown).join(', ')} and ${last}`;
}

/** Also drops control characters, which would act on a terminal. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}
