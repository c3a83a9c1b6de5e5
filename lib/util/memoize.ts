/** Gives what it holds for a key, or else computes it. Forgets everything when full, which bounds its memory. */
export function bounded<Result>(
  mostEntries: number,
): (key: string, compute: (key: string) => Result) => Result {
  const results = new Map<string, Result>();
  return (key, compute) => {
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as Result;
    if (results.size >= mostEntries) results.clear();
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}

/** For a pure function of a string, with bounded memory. */
export function memoize<Result>(
  compute: (key: string) => Result,
  mostEntries = 20_000,
): (key: string) => Result {
  const results = bounded<Result>(mostEntries);
  return (key) => results(key, compute);
}

/** For a pure function of an object that is never altered. Its result is kept as long as the object is. */
export function perObject<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  return once(compute, new WeakMap());
}

/** Remembers every result, for as long as the function is held. */
export function once<Key, Result>(
  compute: (key: Key) => Result,
  results: Pick<Map<Key, Result>, 'has' | 'get'> & { set(key: Key, result: Result): unknown } = new Map<
    Key,
    Result
  >(),
): (key: Key) => Result {
  return (key) => {
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as Result;
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}
