/** Whole numbers from `first` to `last`, both included. */
export type Span = readonly [first: bigint, last: bigint];
/** Sorted, with no two spans touching, as `union` makes it. */
export type SpanSet = readonly Span[];

// Every firewall check runs through these, so they index a span: taking it apart would run an iterator.

export function union(spans: readonly Span[]): SpanSet {
  if (spans.length < 2) return spans.slice();
  const merged: [bigint, bigint][] = [];
  for (const span of spans.toSorted((a, b) => (a[0] < b[0] ? -1 : Number(a[0] > b[0])))) {
    const previous = merged.at(-1);
    if (!previous || span[0] > previous[1] + 1n) merged.push([span[0], span[1]]);
    else if (span[1] > previous[1]) previous[1] = span[1];
  }
  return merged;
}

/** The index of the first span that ends at or after a position, or the length if none does. */
export function indexFrom(
  set: readonly (readonly [bigint, bigint, ...unknown[]])[],
  position: bigint,
): number {
  let low = 0;
  let high = set.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((set[middle]?.[1] ?? position) < position) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function subtract(set: SpanSet, others: SpanSet): SpanSet {
  const left: Span[] = [];
  for (const span of set) {
    let next = span[0];
    for (let index = indexFrom(others, next); ; index++) {
      const cut = others[index];
      if (!cut || cut[0] > span[1]) break;
      if (cut[0] > next) left.push([next, cut[0] - 1n]);
      next = cut[1] + 1n;
    }
    if (next <= span[1]) left.push([next, span[1]]);
  }
  return left;
}

export function intersect(set: SpanSet, others: SpanSet): SpanSet {
  const shared: Span[] = [];
  for (const span of set) {
    for (let index = indexFrom(others, span[0]); ; index++) {
      const other = others[index];
      if (!other || other[0] > span[1]) break;
      shared.push([other[0] > span[0] ? other[0] : span[0], other[1] < span[1] ? other[1] : span[1]]);
    }
  }
  return shared;
}

export function overlaps(a: SpanSet, b: SpanSet): boolean {
  for (let i = 0, j = 0; ;) {
    const x = a[i];
    const y = b[j];
    if (!x || !y) return false;
    if (x[1] < y[0]) i++;
    else if (y[1] < x[0]) j++;
    else return true;
  }
}

export function covers(set: SpanSet, part: SpanSet): boolean {
  return part.every((span) => {
    const holder = set[indexFrom(set, span[1])];
    return holder !== undefined && holder[0] <= span[0];
  });
}
