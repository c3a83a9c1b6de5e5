import { inspect } from 'node:util';
import { expect, it } from 'vitest';
import { getConfig, postMute, postToken } from '@/lib/api/endpoints';
import { downloadEvidence } from '@/lib/areas/audit/evidence-queries';
import { endMute } from '@/lib/evaluate/mutes';
import { queryRules } from '@/lib/queries/config';
import { queryOverview } from '@/lib/queries/overview';
import { grant, logEdit, writePolicy } from '@/lib/simulator/model/activity';
import { tcp } from '@/lib/simulator/model/resources';
import { loadConfig } from '@/lib/store/config';
import { day, hour } from '@/lib/util/time';
import { fullAuditLogs, smallCloud } from '@/test/support/cloud';
import { configure } from '@/test/support/config';
import { advance, polled } from '@/test/support/plumbline';
import { addWebhook, allSent, startReceiver } from '@/test/support/receiver';

const onlyStorage = {
  audit: [{ label: 'env=prod', services: ['storage-api.googleapis.com'], logTypes: ['DATA_READ'] }],
};
const titles = async (plumbline, input) => (await plumbline.findings(input)).map(({ title }) => title).sort();

async function labelled(overrides) {
  const parts = smallCloud();
  advance(parts.cloud, -day);
  parts.app.labels = { env: 'prod', team: 'pay' };
  return { ...parts, plumbline: await polled(parts.cloud, overrides) };
}

it('foretells in a dry run just what it then does, quietly, and does nothing twice', async () => {
  const { plumbline } = await labelled();
  const webhook = await addWebhook(plumbline.context);
  const before = await plumbline.findings();
  const foretold = await configure(plumbline, onlyStorage, { dryRun: true });
  expect(foretold).toMatchObject({ changed: true, version: null, openCount: 0, closeCount: 4 });
  expect([await plumbline.findings(), await loadConfig(plumbline.db)]).toEqual([before, {}]);

  expect(await configure(plumbline, onlyStorage)).toEqual({ ...foretold, version: 1 });
  expect(await plumbline.findings()).toMatchObject([
    {
      title: 'storage.googleapis.com lacks DATA_READ logs',
      explanation: expect.arrayContaining([expect.stringContaining('labelled env=prod')]),
    },
  ]);
  expect(
    new Set((await plumbline.findings({ state: 'resolved' })).map(({ resolution }) => resolution)),
  ).toEqual(new Set(['rules']));
  expect((await plumbline.project('app')).coverage).toMatchObject({ covered: 0, missing: 1 });

  const periods = await plumbline.db.finding.count();
  expect(await configure(plumbline, onlyStorage)).toMatchObject({
    changed: false,
    version: 1,
    closeCount: 0,
  });
  await plumbline.poll();
  expect(await plumbline.db.finding.count()).toBe(periods);

  expect(await configure(plumbline, {})).toMatchObject({ version: 2, openCount: 4 });
  await allSent(plumbline);
  expect(webhook.requests).toEqual([]);
  expect((await queryOverview(plumbline.context, { days: 7 })).worse).toMatchObject({
    fixedCount: 0,
    findingCount: 0,
  });
});

it('follows a project into and out of a selector, and names the rules of each time in the evidence', async () => {
  const { cloud, other, plumbline } = await labelled();
  advance(cloud, hour);
  await configure(plumbline, {
    audit: [
      { label: 'env=prod', logTypes: ['ADMIN_READ'] },
      { folder: 'folders/2', logTypes: ['DATA_WRITE'] },
    ],
  });
  expect(await titles(plumbline, { check: 'audit.not-all-services' })).toEqual([
    'New APIs will start without ADMIN_READ and DATA_WRITE logs',
  ]);
  advance(cloud, hour);
  other.labels = { env: 'prod' };
  await plumbline.poll();
  expect(await titles(plumbline, { project: 'other', check: 'audit.missing-logs' })).toEqual([
    'pubsub.googleapis.com lacks ADMIN_READ logs',
  ]);
  expect((await queryRules(plumbline.context, { project: 'other' })).audit).toEqual([
    { label: 'env=prod', logTypes: ['ADMIN_READ'], projects: 2 },
  ]);

  const response = await downloadEvidence(plumbline.context, {
    project: 'other',
    from: new Date(Date.now() - day + 600_000),
    to: new Date(Date.now() - hour),
    format: 'json',
  });
  const rows = (await response.json()).items.filter(
    ({ service, logType }) => service === 'allServices' && logType === 'ADMIN_READ',
  );
  expect(rows.map(({ required, rulesVersion }) => [required, rulesVersion])).toEqual([
    [true, null],
    [false, 1],
    [true, 1],
  ]);
});

it('opens nothing for an approved exemption, and leaves it out of the fix for another', async () => {
  const { folder, plumbline } = await labelled();
  folder.policy.auditConfigs = fullAuditLogs(['user:shipper@example.com', 'user:sam@example.com']);
  await plumbline.poll();
  const approve = (...names) =>
    configure(plumbline, {
      exemptions: names.map((name) => ({ member: `user:${name}@example.com`, reason: 'Yes' })),
    });
  await approve('Shipper');
  const [{ evidence, fix }] = await plumbline.findings({ check: 'audit.exempted-members' });
  expect(evidence.members).toEqual(['user:sam@example.com']);
  expect(fix.steps[0].code).toContain('["user:shipper@example.com"]');
  await approve('shipper', 'sam');
  expect(await plumbline.findings({ check: 'audit.exempted-members' })).toEqual([]);
});

it('weighs an exemption as low only where the rules approve all that it reaches', async () => {
  const { cloud, app, folder, plumbline } = await labelled();
  const approved = {
    anywhere: {},
    'in-prod': { label: 'env=prod' },
    'in-storage': { services: ['storage.googleapis.com'] },
  };
  const member = (name) => `user:${name}@example.com`;
  await configure(plumbline, {
    exemptions: Object.entries(approved).map(([name, where]) => ({
      ...where,
      member: member(name),
      reason: 'Yes',
    })),
  });
  const exempt = (node, ...names) => {
    advance(cloud, hour);
    writePolicy(
      cloud,
      node,
      { principal: 'pat@example.com' },
      (policy) => (policy.auditConfigs = fullAuditLogs(names.map(member))),
    );
  };
  const weighed = async () => {
    const { id } = await plumbline.poll();
    return (await plumbline.changes({ poll: id })).map(({ severity, summary }) => `${severity} ${summary}`);
  };

  exempt(app, 'anywhere', 'in-prod');
  exempt(folder, 'anywhere', 'in-prod', 'in-storage');
  expect((await weighed()).sort().reverse()).toEqual([
    expect.stringMatching(
      /^medium IAM policy: user:in-prod\S+ and user:in-storage\S+ exempted from .*; user:anywhere\S+ exempted, as/,
    ),
    expect.stringMatching(
      /^low IAM policy: user:anywhere\S+ and user:in-prod\S+ exempted, as the rules approve, from/,
    ),
  ]);

  exempt(app);
  await weighed();
  exempt(app, 'in-prod');
  exempt(app);
  expect(await weighed()).toContainEqual(expect.stringMatching(/^low .*as the rules approve.*undone/));
});

it('warns of what matches nothing', async () => {
  const { plumbline } = await labelled();
  const text =
    'ownerLabel: owner\naudit:\n  - label: env=prd\n    logTypes: []\n    services: [storge.googleapis.com]';
  expect((await configure(plumbline, text)).warnings).toEqual([
    'Line 3, audit[0]: matches nothing: no poll has seen projects labelled env=prd. Did you mean env=prod?',
    expect.stringMatching(/^Line 5, audit\[0\].services\[0\]: .* Did you mean storage.googleapis.com/),
    'Line 1, ownerLabel: no project has the label owner.',
  ]);
});

it('warns of an approved grant that matches nothing, and not of a webhook for projects without a label', async () => {
  const { plumbline } = await labelled({ PLUMBLINE_HOOK_REST: (await startReceiver()).url });
  const { warnings } = await configure(plumbline, {
    approvedGrants: [{ member: 'allUsers', role: 'roles/viewer', project: 'ap', reason: 'Public' }],
    webhooks: [{ name: 'rest', urlFromEnv: 'PLUMBLINE_HOOK_REST', label: 'team=' }],
  });
  expect(warnings).toEqual([expect.stringContaining('approvedGrants[0]: matches nothing')]);
});

it('refuses KEY= in a rule, a mute and a token, where it would not mean what it does in a list', async () => {
  const { plumbline } = await labelled();
  const [label, refusal] = ['team=', 'must not end in ='];
  await expect(configure(plumbline, { retention: [{ label, days: 30 }] })).rejects.toThrow(
    `retention[0].label: ${refusal}`,
  );
  const mute = { label, check: 'audit.missing-logs', reason: 'Unowned', expiresAt: '2999-01-01T00:00:00Z' };
  expect(() => postMute.input.parse(mute)).toThrow(refusal);
  expect(() => postToken.input.parse({ label, role: 'viewer' })).toThrow(refusal);
  // What was stored before is still served.
  expect(getConfig.output.safeParse({ retention: [{ label, days: 30 }] }).success).toBe(true);
});

it('keeps mutes and webhooks in line with the file, whole or not at all, and stores no secret in it', async () => {
  const receiver = await startReceiver();
  const { app, plumbline } = await labelled({ PLUMBLINE_HOOK_PAY: receiver.url });
  const { db, context } = plumbline;
  const mute = {
    check: 'audit.missing-logs',
    label: 'team=pay',
    reason: 'Next quarter',
    expiresAt: '2999-01-01',
  };
  const config = {
    mutes: [mute],
    webhooks: [{ name: 'pay', urlFromEnv: 'PLUMBLINE_HOOK_PAY', label: 'team=pay' }],
  };
  for (const [broken, message] of [
    [
      { mutes: [{ ...mute, check: 'audit.missing-log' }] },
      'mutes[0].check: There is no check audit.missing-log. Did you mean',
    ],
    [{ webhooks: [{ name: 'pay', urlFromEnv: 'PLUMBLINE_HOOK_NONE' }] }, 'PLUMBLINE_HOOK_NONE is not set'],
  ])
    await expect(configure(plumbline, { ...config, ...broken })).rejects.toThrow(message);
  expect([await db.config.count(), await db.mute.count(), await db.webhook.count()]).toEqual([0, 0, 0]);

  expect(await configure(plumbline, config)).toMatchObject({ closeCount: 2 });
  const stored = async () => [await db.mute.findMany(), await db.webhook.findMany()];
  const first = await stored();
  expect(await configure(plumbline, config)).toMatchObject({ changed: false });
  expect(await stored()).toEqual(first);
  expect(inspect([first, await loadConfig(db)], { depth: null, maxStringLength: null })).not.toContain(
    'token-in-path',
  );
  await expect(endMute(context, first[0][0].id)).rejects.toThrow('comes from the configuration');

  app.firewalls[0].allowed = tcp(23);
  await plumbline.poll();
  await allSent(plumbline);
  expect(receiver.requests).toMatchObject([{ body: { data: { changes: [{ project: 'app' }] } } }]);
  expect(await configure(plumbline, {})).toMatchObject({ openCount: 2 });
  expect(await db.webhook.count()).toBe(0);
});

it('finds changes by actor, through impersonation, and those not made by the pipeline', async () => {
  const { cloud, app, other, folder, organization, plumbline } = await labelled();
  await configure(plumbline, { automation: ['*@iac.iam.gserviceaccount.com'] });
  const principal = 'factory@iac.iam.gserviceaccount.com';
  const write = (node, caller) =>
    writePolicy(cloud, node, caller, grant('roles/viewer', 'user:sam@example.com'));
  write(organization, { principal, via: 'runner@ci.iam.gserviceaccount.com' });
  write(folder, { principal, via: 'Kim@example.com' });
  write(other, { principal: 'pat@example.com' });
  app.firewalls[0].allowed = tcp(23);
  logEdit(cloud, app, { principal }, 'v1.compute.firewalls.patch', 'global/firewalls/ssh');
  app.labels = {};
  await plumbline.poll();

  const found = async (input) => (await plumbline.changes(input)).map(({ resource }) => resource).sort();
  expect(await found({ manual: 'true' })).toEqual(['folders/2', 'projects/other']);
  expect(await found({ actor: 'kim@example.com' })).toEqual(['folders/2']);
  expect(await found({ actor: principal })).toEqual([
    'folders/2',
    'organizations/1',
    'projects/app/global/firewalls/ssh',
  ]);
  expect(await found({ actor: principal, limit: 2 })).toHaveLength(2);
  expect(await found({ actor: 'nobody@example.com' })).toEqual([]);
});
