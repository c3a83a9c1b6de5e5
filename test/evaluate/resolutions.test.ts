import { expect, it } from 'vitest';
import { removeBaseline, saveBaseline } from '@/lib/areas/drift/baselines';
import { firewallRuleModel } from '@/lib/areas/firewall/model/rule-model';
import { collectReport } from '@/lib/reports/collect';
import { errors } from '@/lib/simulator/model/errors';
import { firewall, tcp } from '@/lib/simulator/model/resources';
import { day } from '@/lib/util/time';
import { fullAuditLogs, smallCloud } from '@/test/support/cloud';
import { configure } from '@/test/support/config';
import { polled } from '@/test/support/plumbline';
import { addWebhook, allSent } from '@/test/support/receiver';

const dataAccess = 'log_id("cloudaudit.googleapis.com/data_access")';
const excluding = (...exclusions) => [{ name: '_Default', exclusions }];

async function endings(plumbline, check, project = 'app') {
  const ended = await plumbline.findings({ check, project, state: 'resolved' });
  return [...new Set(ended.map(({ resolution }) => resolution))];
}

function loggedCloud() {
  const parts = smallCloud();
  parts.app.policy.auditConfigs = fullAuditLogs();
  return parts;
}

it('calls short retention fixed only when the logs are kept for longer', async () => {
  const { cloud, app } = loggedCloud();
  app.labels = { env: 'prod' };
  const plumbline = await polled(cloud);
  await configure(plumbline, { retention: [{ label: 'env=prod', days: 365 }] });
  for (const [edit, resolution] of [
    [{ sinks: excluding({ name: 'cost', filter: dataAccess }) }, 'superseded'],
    [{ policy: {} }, 'superseded'],
    [{ labels: {} }, 'rules'],
    [{ logBuckets: [{ name: '_Default', retentionDays: 365 }] }, 'fixed'],
  ]) {
    const before = { sinks: [], logBuckets: [], ...app };
    Object.assign(app, edit);
    await plumbline.poll();
    expect(await endings(plumbline, 'logs.short-retention')).toEqual([resolution]);
    Object.assign(app, before);
    await plumbline.poll();
  }
});

it('says which requirements a project loses with its label, or with the move of its folder', async () => {
  const { cloud, app, folder } = smallCloud();
  cloud.containers.push({ name: 'folders/3', parent: 'organizations/1', displayName: 'prod', policy: {} });
  Object.assign(folder, { parent: 'folders/3' });
  app.labels = { env: 'prod' };
  const plumbline = await polled(cloud);
  await configure(plumbline, {
    audit: [{ label: 'env=prod', logTypes: ['DATA_READ'] }],
    retention: [{ folder: 'folders/3', days: 90 }],
  });
  app.labels = {};
  await plumbline.poll();
  expect(await endings(plumbline, 'audit.missing-logs')).toEqual(['rules']);
  expect(await endings(plumbline, 'audit.not-all-services')).toEqual(['rules']);
  expect(await plumbline.changes()).toMatchObject([
    { severity: 'medium', summary: expect.stringContaining('the rules no longer require DATA_READ logs') },
  ]);
  folder.parent = 'organizations/1';
  await plumbline.poll();
  expect((await plumbline.changes())[0].summary).toContain('90 days of retention for the logs in 1 project');
});

it('does not call drift fixed when its state is removed, nor an exemption when its log goes off', async () => {
  const { cloud, app } = smallCloud();
  app.policy.auditConfigs = fullAuditLogs(['user:pat@example.com']);
  const plumbline = await polled(cloud);
  const body = firewallRuleModel.parse({ ...app.firewalls[0], priority: 5 });
  const declared = {
    owner: 'projects/app',
    kind: 'firewall-rule',
    path: 'global/firewalls/ssh',
    service: '',
  };
  await saveBaseline(plumbline, 'net', {
    declared: [{ ...declared, address: 'google_compute_firewall.ssh', body, sensitive: false }],
    skipped: [],
    otherTypes: [],
  });
  const { requests } = await addWebhook(plumbline.context);
  await removeBaseline(plumbline, 'net');
  app.policy = {};
  await plumbline.poll();
  await allSent(plumbline);
  expect(await endings(plumbline, 'terraform.drift')).toEqual(['gone']);
  expect(await endings(plumbline, 'audit.exempted-members')).toEqual(['superseded']);
  expect(requests.flatMap(({ body }) => body.data.resolved)).toEqual([]);
});

it('blames the edit that lost a log, and stops once that is undone, even if the rest is undecided', async () => {
  const { cloud, app, organization } = loggedCloud();
  const cost = { name: 'cost', filter: dataAccess };
  const destination = 'pubsub.googleapis.com/projects/siem/topics/logs';
  organization.sinks = [{ name: 'siem', includeChildren: true, destination, exclusions: [cost] }];
  const plumbline = await polled(cloud);
  const blamed = async () => {
    await plumbline.poll();
    const open = await plumbline.findings({ check: 'logs.not-routed' });
    return [...new Set(open.map(({ evidence, stale }) => `${evidence.sink}${stale ? ' (stale)' : ''}`))];
  };
  app.sinks = [{ name: '_Default', disabled: true }];
  expect(await blamed()).toEqual(['projects/app/sinks/_Default']);
  app.sinks = excluding(cost);
  expect(await blamed()).toEqual(['projects/app/sinks/_Default']);
  organization.sinks[0].exclusions = [];
  expect(await blamed()).toEqual([]);
  organization.sinks[0].exclusions = [cost];
  expect(await blamed()).toEqual(['organizations/1/sinks/siem']);

  cloud.faults = [{ match: /organizations\/1\/sinks/, outcome: errors.denied() }];
  expect(await blamed()).toEqual(['organizations/1/sinks/siem (stale)']);
  cloud.faults = [];
  organization.sinks[0].exclusions = [{ name: 'odd', filter: 'some_function(x)' }];
  expect(await blamed()).toEqual([]);
  expect(await endings(plumbline, 'logs.not-routed')).toEqual(['superseded']);
});

it('reports gaps that opened and were fixed within the week, and open rules apart from ineffective ones', async () => {
  const { cloud, app } = loggedCloud();
  app.firewalls.push(firewall('app', 'rdp', { sourceRanges: ['0.0.0.0/0'], allowed: tcp(3389) }));
  const plumbline = await polled(cloud);
  for (const auditConfigs of [[], fullAuditLogs()]) {
    app.policy.auditConfigs = auditConfigs;
    await plumbline.poll();
  }
  const week = { from: new Date(Date.now() - 7 * day), to: new Date(), folder: 'folders/2', label: null };
  const report = await collectReport(plumbline.db, plumbline.settings, 'id', week);
  expect([report.gaps.opened.length, report.gaps.fixed.length]).toEqual([2, 2]);
  expect([report.openFirewallRules.length, report.ineffectiveFirewallRules.length]).toEqual([1, 0]);
});

it('sends the loss of a read that used to work', async () => {
  const { cloud } = loggedCloud();
  const plumbline = await polled(cloud);
  const { requests } = await addWebhook(plumbline.context, { severity: 'medium' });
  cloud.faults = [{ match: /\/sinks\?/, outcome: errors.denied() }];
  await plumbline.poll();
  await plumbline.poll();
  await allSent(plumbline);
  expect(requests.flatMap(({ body }) => body.data.opened.map(({ title }) => title))).toContainEqual(
    expect.stringContaining('log sinks'),
  );
});
