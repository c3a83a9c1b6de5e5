import { expect, it } from 'vitest';
import { backendService, firewall, policyRule, securityPolicy, tcp } from '@/lib/simulator/model/resources';
import { smallCloud } from '@/test/support/cloud';
import { polled } from '@/test/support/plumbline';

const internet = ['0.0.0.0/0'];

/** Polls, and gives the severities of the new changes and of the open findings of a check, by their resources' names. */
async function weighed(plumbline, check) {
  const known = (await plumbline.changes()).length;
  await plumbline.poll();
  const changes = await plumbline.changes();
  const byName = (items) =>
    Object.fromEntries(items.map(({ resource, severity }) => [resource.split('/').pop(), severity]));
  return [byName(changes.slice(0, changes.length - known)), byName(await plumbline.findings({ check }))];
}

function withPublicVm() {
  const parts = smallCloud();
  const [vm] = parts.app.instances;
  const outside = structuredClone({ ...vm, name: 'vm-2', tags: { items: ['public'] } });
  outside.networkInterfaces[0].accessConfigs = [{ natIP: '34.1.2.3' }];
  vm.tags = { items: ['private'] };
  parts.app.instances.push(outside);
  return parts;
}

it('gives a rule that opens SSH the severity of its finding', async () => {
  const { cloud, app } = withPublicVm();
  const plumbline = await polled(cloud);
  const open = (name, port = 22) =>
    firewall('app', name, { sourceRanges: internet, targetTags: [name], allowed: tcp(port) });
  app.firewalls.push(open('public'), open('private'), open('nobody'), open('web', 443));
  const expected = { public: 'critical', private: 'medium', nobody: 'low' };
  expect(await weighed(plumbline, 'firewall.open-to-internet')).toEqual([
    { ...expected, web: 'medium' },
    expected,
  ]);

  app.firewalls.find(({ name }) => name === 'nobody').targetTags.push('public');
  expect(await weighed(plumbline, 'firewall.open-to-internet')).toEqual([
    { nobody: 'critical' },
    { ...expected, nobody: 'critical' },
  ]);
});

it("weighs a folder's policy by what it opens and what it cuts", async () => {
  const { cloud, folder, organization } = withPublicVm();
  const plumbline = await polled(cloud);
  const after = () => weighed(plumbline, 'firewall.open-to-internet');
  const rules = [policyRule(1, 'deny', { srcIpRanges: ['192.168.0.0/16'] })];
  folder.firewallPolicy = { name: '11', shortName: 'base', rules };
  expect(await after()).toEqual([{ main: 'medium' }, {}]);
  rules.push(policyRule(2, 'allow', { srcIpRanges: ['10.0.0.0/8'] }, 'tcp', '5432'));
  expect(await after()).toEqual([{ main: 'medium' }, {}]);
  rules.push(policyRule(3, 'allow', { srcIpRanges: internet }, 'tcp', '3306'));
  expect(await after()).toEqual([{ main: 'critical' }, { 3: 'critical' }]);
  organization.firewallPolicy = {
    name: '12',
    shortName: 'wall',
    rules: [policyRule(1, 'deny', { srcIpRanges: internet })],
  };
  expect(await after()).toEqual([{ main: 'high' }, {}]);
});

it('gives a Cloud Armor policy that now denies everything the severity of its finding', async () => {
  const { cloud, app } = smallCloud();
  const policies = (action) => ['used', 'idle'].map((name) => securityPolicy(name, [], action));
  app.securityPolicies = policies('allow');
  app.backendServices = [backendService('app', 'web', 'used')];
  const plumbline = await polled(cloud);
  app.securityPolicies = policies('deny(403)');
  expect(await weighed(plumbline, 'armor.deny-all')).toEqual(
    Array(2).fill({ used: 'critical', idle: 'low' }),
  );
});
