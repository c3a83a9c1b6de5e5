import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { reviewAsText } from '@/lib/areas/armor/model/review-text';
import { declaredResources } from '@/lib/areas/drift/declared-state';
import { policiesIn } from '@/lib/areas/armor/terraform/policy-file';
import { reviewFiles, reviewPlan } from '@/lib/areas/armor/terraform/review';
import { UserError } from '@/lib/util/user-error';
import { fixture } from '@/test/support/terraform';

const junk = fc.constantFrom(null, true, -1, 1e99, '', 'a/b', [], [null], [[1]], {}, { toString: 1 }, [
  { toString: 1, name: { toString: 1 } },
]);

function pathsIn(value, path = []) {
  if (!value || typeof value !== 'object') return [path];
  return [path, ...Object.entries(value).flatMap(([key, inner]) => pathsIn(inner, [...path, key]))];
}

function replaced(value, [key, ...rest], by) {
  if (key === undefined) return by;
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: replaced(value[key], rest, by),
  });
}

const plan = (document) => reviewAsText(reviewPlan(document));
const diff = (document) =>
  reviewAsText(reviewFiles(policiesIn(fixture('regional/live')), policiesIn(document)));

describe('a file with one value of the wrong type', () => {
  it.each([
    ['cases/address-group.plan', plan],
    ['cases/backend-readdressed.plan', plan],
    ['cases/rechunked.plan', plan],
    ['cases/rules-without-policy.state', declaredResources],
    ['audit-and-firewall/state', declaredResources],
    ['kitchen-sink/live', diff],
  ])('is read or refused, and never crashes: %s', (name, use) => {
    const document = fixture(name);
    let refused = 0;
    fc.assert(
      fc.property(fc.constantFrom(...pathsIn(document)), junk, (path, value) => {
        try {
          use(replaced(document, path, value));
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
          refused++;
        }
      }),
      { numRuns: 300 },
    );
    expect(refused).toBeGreaterThan(0);
  });
});
