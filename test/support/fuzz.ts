import fc from 'fast-check';

// None of these is a URL, so a fuzzed webhook can lead nowhere.
const oddTexts = [
  ...[
    '',
    ' ',
    '\0',
    'a\0b',
    '\ud800',
    '\u001b[2J',
    '😀',
    '%',
    '_',
    '\\',
    "'",
    '"',
    '%ff',
    '%00',
    '../..',
    '=',
  ],
  ...[
    '__proto__',
    'constructor',
    'null',
    'NaN',
    'projects/',
    'folders/0',
    'a=b=c',
    '::/999',
    'x'.repeat(1999),
    'x'.repeat(3000),
  ],
  ...['0', '-1', '1.5', '1e308', '2147483648', '9'.repeat(18), '9'.repeat(30)],
];
const oddInstants = [
  ...['0000-01-01T00:00:00Z', '0001-01-01T00:00:00+14:00', '0099-01-01T00:00:00Z', '1000-01-01T00:00:00Z'],
  ...['1969-12-31T23:59:59Z', '2026-02-30T00:00:00Z', '2026-01-01T23:59:60Z'],
  ...['9999-12-31T23:59:59.999Z', '9999-12-31T23:59:59-23:59'],
];
const oddNumbers = [0, -1, 0.5, 2 ** 31, 2 ** 53, 1e308];

const text = fc.constantFrom(...oddTexts);
const scalar = fc.oneof(text, fc.constantFrom(...oddInstants), fc.constantFrom(...oddNumbers, null, true));
const oddValue = fc.oneof(
  { arbitrary: scalar, weight: 4 },
  fc.array(scalar, { maxLength: 3 }),
  fc.dictionary(text, scalar, { maxKeys: 2 }),
);

/** What a cursor holds once it is decoded. */
export const oddCursor = fc
  .oneof(scalar, fc.array(fc.oneof(scalar, fc.constantFrom(1, '1', 'a')), { minLength: 2, maxLength: 3 }))
  .map((key) => Buffer.from(JSON.stringify(key)).toString('base64url'));

/** Mostly values at the edge of what a JSON schema allows, which get furthest, and some that it does not allow. */
export function valuesFor(schema) {
  return fc.oneof({ arbitrary: withinType(schema), weight: 5 }, oddValue);
}

function withinType({
  type,
  format,
  enum: choices,
  anyOf,
  items,
  properties = {},
  minimum = 0,
  maximum = 1,
}) {
  if (choices) return fc.constantFrom(...choices);
  if (anyOf) return fc.oneof(...anyOf.map(withinType));
  if (format === 'date-time') return fc.constantFrom(...oddInstants);
  if (type === 'array') return fc.array(valuesFor(items ?? {}), { maxLength: 3 });
  if (type === 'object') {
    const fields = Object.entries(properties).map(([name, field]) => [name, valuesFor(field)]);
    return fc.record(Object.fromEntries(fields), { requiredKeys: [] });
  }
  if (type === 'integer' || type === 'number') return fc.constantFrom(minimum, maximum, ...oddNumbers);
  return type === 'boolean' ? fc.boolean() : text;
}

const pathsIn = (value) =>
  value instanceof Object
    ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((path) => [key, ...path])])
    : [];

/** A good document with one of its values, at any depth, replaced. */
export function damaged(document) {
  return fc.tuple(fc.constantFrom(...pathsIn(document)), oddValue).map(([path, value]) => {
    const copy = JSON.parse(JSON.stringify(document));
    path.slice(0, -1).reduce((inner, key) => inner[key], copy)[path.at(-1)] = value;
    return copy;
  });
}

/** FUZZ_ROUNDS=10 makes a run ten times as long. */
export const sampleOf = (arbitrary, count) =>
  fc.sample(fc.noBias(arbitrary), count * Number(process.env.FUZZ_ROUNDS ?? 1));
