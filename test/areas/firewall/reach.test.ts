import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { endsOfSource, endsOfWorkload } from '@/lib/areas/firewall/model/ends';
import { buildNetwork } from '@/lib/areas/firewall/model/network';
import { reach } from '@/lib/areas/firewall/model/reach';
import { trafficSet } from '@/lib/core/net/traffic';
import { autopilotCluster, firewall, instance, tcp } from '@/lib/simulator/model/resources';
import { networkFacts } from '@/test/support/network';

const db = instance('host', 'db', { ip: '10.12.0.2', tags: ['db'] });
const fromTags = (...sourceTags) =>
  firewall('host', 'in', { sourceTags, targetTags: ['db'], allowed: tcp(5432) });

function asker({ instances = [], ...input }) {
  const facts = networkFacts({ instances: [db, ...instances], ...input });
  const network = buildNetwork(facts, 'projects/host/global/networks/main');
  return (source, traffic = 'tcp/5432') =>
    reach(
      network,
      endsOfSource(source, 'db', network, facts),
      endsOfWorkload('db', network, facts),
      trafficSet([traffic]),
    );
}

describe('a source that a tag allows', () => {
  const web = instance('host', 'web', { ip: '10.11.0.2', tags: ['web'] });
  Object.assign(web.networkInterfaces[0], {
    ipv6Address: 'fd20::2',
    aliasIpRanges: [{ ipCidrRange: '10.99.0.0/24' }],
  });
  const ask = asker({
    instances: [web],
    clusters: [autopilotCluster('host', 'pay', { id: '1a2b3c4d' })],
    rules: [fromTags('web', 'gke-pay-1a2b3c4d-node')],
  });

  it.each([
    ...['web', 'host/web', 'europe-west1-b/web', '10.11.0.2', '10.11.0.2/32'].map((source) => [
      source,
      'allow',
    ]),
    ['https://www.googleapis.com/compute/v1/projects/host/zones/europe-west1-b/instances/web', 'allow'],
    ...['pay', '10.10.0.7', '10.10.0.7/32', '10.10.0.0/20'].map((source) => [source, 'allow']),
    ...['10.11.0.0/24', '10.10.0.0/16', '0.0.0.0/0'].map((source) => [source, 'mixed']),
    // Neither a pod nor an alias range has its node's tags.
    ...['10.11.0.3', '10.64.0.9', '10.99.0.1'].map((source) => [source, 'deny']),
    // The target has no address of this family.
    ['fd20:0::2', 'unknown'],
  ])('as %s is %s', (source, outcome) => {
    expect(ask(source).outcome).toBe(outcome);
  });

  it('says which part of a range goes which way', () => {
    const legs = ask('10.11.0.2/31').legs.filter(({ direction }) => direction === 'INGRESS');
    expect(legs).toMatchObject([
      { peer: 'web', decisions: [{ outcome: 'allow', ranges: ['10.11.0.2/32'] }] },
      { peer: 'the rest of 10.11.0.2/31', decisions: [{ outcome: 'deny', ranges: ['10.11.0.3/32'] }] },
    ]);
  });
});

it('gives a range of a thousand like VMs one leg each way', () => {
  const instances = Array.from({ length: 1024 }, (_, n) =>
    instance('host', `web-${n}`, { ip: `10.11.${n >> 8}.${n & 255}`, tags: ['web', `own-${n}`] }),
  );
  expect(asker({ instances, rules: [fromTags('web')] })('10.11.0.0/22')).toMatchObject({
    outcome: 'allow',
    legs: [{ direction: 'EGRESS' }, { direction: 'INGRESS' }],
  });
});

it('answers for a range and its ports as for each address and port in it', () => {
  const tags = fc.subarray(['a', 'b']);
  const ranges = fc.subarray(['10.11.0.0/30', '10.11.0.2/31', '10.11.0.4/30', '10.11.0.5']);
  const rule = fc
    .tuple(
      fc.constantFrom('allowed', 'denied'),
      fc.constantFrom(80, 81, '80-81'),
      fc.integer({ min: 1, max: 3 }),
      fc.boolean(),
      tags,
      ranges,
    )
    .map(([action, port, priority, isEgress, some, sourceRanges]) => ({
      [action]: tcp(port),
      priority,
      sourceRanges,
      ...(isEgress ? { direction: 'EGRESS', targetTags: some } : { sourceTags: some }),
    }));
  const seen = new Set();
  fc.assert(
    fc.property(fc.array(rule, { maxLength: 5 }), fc.array(tags, { maxLength: 8 }), (rules, vms) => {
      const ask = asker({
        rules: rules.map((fields, n) => firewall('host', `r${n}`, fields)),
        instances: vms.map((own, n) => instance('host', `vm-${n}`, { ip: `10.11.0.${n}`, tags: own })),
      });
      const each = new Set(
        [0, 1, 2, 3, 4, 5, 6, 7].flatMap((n) =>
          [80, 81].map((port) => ask(vms[n] ? `vm-${n}` : `10.11.0.${n}`, `tcp/${port}`).outcome),
        ),
      );
      const { outcome } = ask('10.11.0.0/29', 'tcp/80-81');
      seen.add(outcome);
      expect(outcome).toBe(each.size > 1 ? 'mixed' : [...each][0]);
    }),
    { seed: 1, numRuns: 150 },
  );
  expect([...seen].sort()).toEqual(['allow', 'deny', 'mixed']);
});
