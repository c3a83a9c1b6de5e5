import { firewallArea } from '@/lib/areas/firewall';
import { networkFacts as ofNetwork } from '@/lib/areas/firewall/checks/network-facts';
import { analyze } from '@/lib/areas/firewall/model/analysis';
import { autopilotCluster, firewall, gkeRules, instance, tcp } from '@/lib/simulator/model/resources';
import { networkFacts } from '@/test/support/network';
import { medianTime, report } from './measure';

/** Rules that overlap heavily: few ports, nested ranges, and a third with no targets. */
function network(ruleCount) {
  const clusters = Array.from({ length: ruleCount / 100 }, (_, index) =>
    autopilotCluster('host', `c${index}`),
  );
  const rules = Array.from({ length: ruleCount }, (_, index) =>
    firewall('host', `rule-${index}`, {
      priority: 100 + ((index * 37) % 900),
      sourceRanges: [
        `10.${index % 16}.0.0/${12 + (index % 9)}`,
        `172.16.${index % 200}.0/24`,
        `2001:db8:${index % 50}::/48`,
      ],
      [index % 7 ? 'allowed' : 'denied']: tcp(443, `${(index % 40) * 100}-${(index % 40) * 100 + 250}`),
      targetTags:
        index % 3 ? [`tag-${index % 300}`, index % 50 ? 'common' : `gke-c${index % clusters.length}`] : [],
    }),
  );
  const instances = Array.from({ length: ruleCount * 5 }, (_, index) =>
    instance('host', `vm-${index}`, {
      ip: `10.0.${index >> 8}.${index & 255}`,
      tags: [`tag-${index % 250}`, 'common'],
    }),
  );
  return networkFacts({
    rules: [...rules, ...clusters.flatMap((cluster) => gkeRules('host', cluster))],
    clusters,
    instances,
  });
}

const checks = firewallArea.checks.filter(({ facts }) => facts === ofNetwork);

for (const rules of [100, 1000]) {
  const facts = network(rules);
  const time = await medianTime(() => {
    const analysis = analyze(facts);
    for (const check of checks) check.evaluate(analysis);
  });
  report(
    `The ${checks.length} checks of a network, ${rules} rules and ${rules * 5} VMs`,
    `${time.toFixed(0)} ms`,
    'under 2,000 ms',
  );
}
