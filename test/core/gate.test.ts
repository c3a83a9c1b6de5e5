import { expect, it } from 'vitest';
import { modeOf } from '@/lib/core/gate';
import { spellSymbol } from '@/lib/core/symbols';

const app = {
  name: 'projects/1',
  projectId: 'app',
  labels: { env: 'dev' },
  ancestors: ['folders/3', 'folders/2', 'organizations/1'],
};
const warn = (selector) => ({ ...selector, mode: 'warn' });
const block = (selector) => ({ ...selector, mode: 'block' });

it.each([
  ['no rule applies', [warn({ label: 'env=prod' })], 'block'],
  ['a blanket rule applies', [warn()], 'warn'],
  ['a label is narrower than a blanket rule', [block(), warn({ label: 'env=dev' })], 'warn'],
  [
    'a label is narrower than the organization',
    [block({ folder: 'organizations/1' }), warn({ label: 'env' })],
    'warn',
  ],
  ['a value is narrower than its key', [block({ label: 'env' }), warn({ label: 'env=dev' })], 'warn'],
  ['the nearer folder wins', [warn({ folder: 'folders/3' }), block({ folder: 'folders/2' })], 'warn'],
  [
    'a project is narrowest',
    [warn({ project: 'app' }), block({ label: 'env=dev', folder: 'folders/3' })],
    'warn',
  ],
  ['a folder and a label disagree', [warn({ folder: 'folders/3' }), block({ label: 'env=dev' })], 'block'],
])('decides in any order where %s', (_, gate, mode) => {
  expect([modeOf(gate, [app]), modeOf(gate.toReversed(), [app])]).toEqual([mode, mode]);
});

it('blocks where a label that is unknown until apply could bring a project under a rule that blocks', () => {
  const symbol = spellSymbol('0123456789ab');
  const modeWith = (labels) => modeOf([warn(), block({ label: 'env=prod' })], [{ ...app, labels }]);
  expect([{ env: symbol }, { [symbol]: symbol }, { env: 'dev', suffix: symbol }].map(modeWith)).toEqual([
    'block',
    'block',
    'warn',
  ]);
});
