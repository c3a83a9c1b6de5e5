import { expect, it } from 'vitest';
import { queryReach } from '@/lib/areas/firewall/reach-queries';
import { downloadFirewallRules, queryFirewallRules } from '@/lib/areas/firewall/rule-queries';
import { apis } from '@/lib/simulator/model/cloud';
import { firewall, instance, link, policyRule, tcp } from '@/lib/simulator/model/resources';
import { smallCloud } from '@/test/support/cloud';
import { polled } from '@/test/support/plumbline';

const logConfig = { enable: true };

it('gives a rule all of its verdicts, and offers for removal only what is known to be idle', async () => {
  const { cloud, app, folder } = smallCloud();
  app.apis.push(...apis('firewallinsights'));
  app.instances[0].networkInterfaces[0].accessConfigs = [{}];
  app.firewalls = [
    firewall('app', 'ssh', { sourceRanges: ['0.0.0.0/0'], allowed: tcp(22), logConfig }),
    firewall('app', 'out', {
      direction: 'EGRESS',
      destinationRanges: ['10.9.0.0/16'],
      allowed: tcp(80),
      logConfig,
    }),
  ];
  const counted = (priority, match, fields) => ({
    ...policyRule(priority, 'allow', match, 'tcp'),
    enableLogging: true,
    ...fields,
  });
  folder.firewallPolicy = {
    name: '77',
    shortName: 'team',
    rules: [
      counted(10, { srcIpRanges: ['192.168.10.0/24'] }),
      counted(20, { srcIpRanges: ['192.168.20.0/24'] }),
      counted(30, { destIpRanges: ['192.168.30.0/24'] }, { direction: 'EGRESS' }),
    ],
  };
  const plumbline = await polled(cloud);
  const page = (filters) => queryFirewallRules(plumbline, { limit: 10, ...filters });
  const names = async (filters) => (await page(filters)).items.map(({ name }) => name);
  const idOf = async (check) => (await plumbline.findings({ check, project: 'app' }))[0].id;

  expect(await plumbline.rules('app')).toMatchObject({
    ssh: {
      verdict: 'open-to-internet',
      verdicts: ['open-to-internet', 'unused'],
      findingIds: [await idOf('firewall.open-to-internet'), await idOf('firewall.unused')],
    },
    out: { verdicts: ['in-effect'], hits: null, unmeasured: expect.stringContaining('Cloud Run') },
  });
  for (const verdict of ['open-to-internet', 'unused']) expect(await names({ verdict })).toEqual(['ssh']);

  const verdict = 'removal-candidate';
  const paged = [];
  for (let cursor; cursor !== null;) {
    const { items, nextCursor } = await page({ verdict, limit: 1, cursor });
    paged.push(...items.map(({ name }) => name));
    cursor = nextCursor;
  }
  expect(paged).toEqual(['ssh', 'team rule 10', 'team rule 20']);
  expect(await names({ verdict, q: 'rule 20' })).toEqual(['team rule 20']);
  expect(await names({ verdict, project: 'other' })).toEqual([]);
  expect(await (await downloadFirewallRules(plumbline, { verdict })).text()).toContain('team rule 10');
});

it('answers for the interface that a source comes by', async () => {
  const { cloud, app } = smallCloud();
  const network = link('app', 'global/networks/back');
  const onBack = (networkIP) => ({ network, networkIP });
  app.instances[0].networkInterfaces.push(onBack('172.16.0.2'));
  app.instances.push(instance('app', 'client', { ip: '' }, { networkInterfaces: [onBack('172.16.0.3')] }));
  app.firewalls.push(
    firewall('app', 'sql', { network, sourceRanges: ['172.16.0.0/12'], allowed: tcp(5432) }),
  );
  const plumbline = await polled(cloud);
  const ask = (source, more) =>
    queryReach(plumbline, { source, target: 'vm-1', protocol: ' tcp ', port: 5432, ...more });

  for (const [source, more, outcome] of [
    ['client', {}, 'allow'],
    ['172.16.0.3', {}, 'allow'],
    ['172.20.0.1', {}, 'mixed'],
    ['172.20.0.1', { interface: 'nic0' }, 'deny'],
    ['172.20.0.1', { interface: 'back' }, 'allow'],
    ['172.20.0.1', { target: '172.16.0.2' }, 'allow'],
    ['10.1.1.1', {}, 'deny'],
  ])
    expect([source, more, (await ask(source, more)).outcome]).toEqual([source, more, outcome]);
  expect((await ask('client')).legs.at(-1).at).toBe('vm-1 (nic1, on back)');
  await expect(ask('client', { interface: 'nic7' })).rejects.toThrow(
    'vm-1 has nic0 on main and nic1 on back',
  );
  expect((await ask('2001:db8::1', { target: 'client' })).caveats).toEqual([
    '2001:db8::1 is IPv6, and client is known to have only IPv4 addresses, so no rule applies.',
  ]);
});
