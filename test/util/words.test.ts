import { expect, it } from 'vitest';
import { listOf, plural } from '@/lib/util/words';

it.each([
  ['', ''],
  ['a', 'a'],
  ['ab', 'a and b'],
  ['abcd', 'a, b, c and d'],
  ['abcde', 'a, b, c and 2 more'],
])('lists "%s" as "%s"', (letters, words) => {
  expect(listOf([...letters])).toBe(words);
  expect(listOf([...letters], Infinity)).toBe(new Intl.ListFormat('en-GB').format([...letters]));
});

it('counts with separators, and rounds a fraction', () => {
  expect([0, 1, 999, 1000, 1 / 3].map((count) => plural(count, 'day'))).toEqual([
    '0 days',
    '1 day',
    '999 days',
    '1,000 days',
    '0.333 days',
  ]);
});
