import { describe, expect, it } from 'vitest';
import { queryCoverageRows } from '@/lib/areas/audit/coverage-queries';
import { queryCoverageSummary } from '@/lib/areas/audit/summary-queries';
import { createMute } from '@/lib/evaluate/mutes';
import { queryFindingFacets } from '@/lib/queries/finding-facets';
import { queryFix, queryFixes } from '@/lib/queries/fixes';
import { queryOverview } from '@/lib/queries/overview';
import { createReport } from '@/lib/reports/store';
import { loadReportText } from '@/lib/reports/stored';
import { organization } from '@/lib/simulator/demo/company';
import { createLandingZone } from '@/lib/simulator/demo/landing-zone';
import {
  addCentralLogs,
  excludeSecretLogs,
  landingZoneRetention,
} from '@/lib/simulator/demo/landing-zone-logs';
import { landingZoneConfig } from '@/lib/simulator/demo/landing-zone-story';
import { addProject, apis } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { auditConfig } from '@/lib/simulator/model/resources';
import { fullAuditLogs, smallCloud } from '@/test/support/cloud';
import { configure } from '@/test/support/config';
import { runGcloud } from '@/test/support/gcloud';
import { polled } from '@/test/support/plumbline';
import { addWebhook, allSent } from '@/test/support/receiver';

const fixesOf = async ({ context }, input) => (await queryFixes(context, { limit: 1000, ...input })).items;
const idsOf = (findings) => findings.map(({ id }) => id).sort();
const openIds = async ({ db }) =>
  idsOf(await db.finding.findMany({ where: { validTo: null, state: 'open' }, select: { id: true } }));
const outline = async (plumbline, input) =>
  (await fixesOf(plumbline, input)).map(({ target, findings, projects }) => [target, findings, projects]);

async function applyFix(plumbline, id) {
  const { fix } = await queryFix(plumbline.context, { id });
  runGcloud(plumbline.cloud, fix.steps.findLast(({ tool }) => tool === 'gcloud').code);
  await plumbline.poll();
}

it("makes one fix of each fault in the large demo's log routes", async () => {
  const cloud = createLandingZone(363);
  cloud.projects = cloud.projects.filter(({ id }) => /^(platform|ledger)-events-/.test(id));
  addCentralLogs(cloud);
  const plumbline = await polled(cloud, { PLUMBLINE_SCOPES: organization, PLUMBLINE_SOURCE: 'assets' });
  await configure(plumbline, { ...landingZoneConfig, retention: landingZoneRetention });
  excludeSecretLogs(cloud);
  await plumbline.poll();
  expect(await plumbline.changes()).toMatchObject([
    {
      severity: 'high',
      summary: expect.stringContaining('Data Access logs of 2 projects are no longer kept'),
      actor: { principal: expect.stringMatching(/^finops@/) },
    },
  ]);
  expect((await fixesOf(plumbline)).filter(({ checks }) => checks[0].startsWith('logs.'))).toMatchObject([
    { checks: ['logs.not-routed'], target: 'folders/410', projects: 2 },
    { checks: ['logs.short-retention'], target: 'projects/platform-events-staging', projects: 2 },
  ]);
});

describe('a landing zone', () => {
  const start = () =>
    polled(createLandingZone(303), { PLUMBLINE_SCOPES: organization, PLUMBLINE_SOURCE: 'assets' });

  it(
    'gives a short list, in which each fix closes exactly its own findings',
    { timeout: 300_000 },
    async () => {
      const plumbline = await start();
      const [first, open] = [await fixesOf(plumbline), await openIds(plumbline)];
      expect(open.length).toBeGreaterThan(3000);
      expect(first.length).toBeLessThanOrEqual(30);
      expect(first.reduce((sum, { findings }) => sum + findings, 0)).toBe(open.length);
      expect(first.filter(({ checks }) => checks.includes('audit.missing-logs'))).toMatchObject([
        { target: organization, projects: 303 },
      ]);
      expect(await plumbline.findings({ severity: 'critical' })).toMatchObject([
        { check: 'firewall.open-to-internet' },
        { check: 'firewall.open-to-internet' },
      ]);

      await configure(plumbline, landingZoneConfig);
      const { owners } = await queryOverview(plumbline.context, { days: 1 });
      for (const { value, openFindings } of owners) {
        const count = Object.values(openFindings).reduce((sum, some) => sum + some);
        expect(await plumbline.findings({ label: value })).toHaveLength(count);
      }
      expect(
        await plumbline.findings({ label: 'team=payments', check: 'firewall.autopilot-tag-mismatch' }),
      ).toMatchObject(Array(3).fill({ project: expect.stringMatching(/^net-host/) }));

      for (const { id } of await fixesOf(plumbline)) {
        const [own, before] = [
          await plumbline.findings({ fix: id, limit: 10_000 }),
          await openIds(plumbline),
        ];
        await applyFix(plumbline, id);
        const after = new Set(await openIds(plumbline));
        const closed = before.filter((finding) => !after.has(finding));
        expect([own[0].check, closed, after.size]).toEqual([
          own[0].check,
          idsOf(own),
          before.length - own.length,
        ]);
      }
      expect(await openIds(plumbline)).toEqual([]);
      const development = plumbline.cloud.projects.find(({ labels }) => labels.env === 'dev');
      expect((await plumbline.coverage(development.id)).allServices.DATA_READ.state).toBe('missing');
    },
  );
});

describe('an audit fix', () => {
  const prodReads = { audit: [{ label: 'env=prod', logTypes: ['DATA_READ'] }] };

  function withSecondProject(labels) {
    const parts = smallCloud();
    parts.app.labels = { env: 'prod' };
    return {
      ...parts,
      twin: addProject(parts.cloud, 'twin', { parent: 'folders/2', labels, apis: apis('run') }),
    };
  }

  it('is made no higher than the scopes reach', async () => {
    expect(await outline(await polled(smallCloud().cloud))).toEqual([['organizations/1', 5, 2]]);
    expect(await outline(await polled(smallCloud().cloud, { PLUMBLINE_SCOPES: 'folders/2' }))).toEqual([
      ['folders/2', 3, 1],
    ]);
  });

  it('is made on a folder only while every project in it is known to need it', async () => {
    const { cloud, other, twin } = withSecondProject({ env: 'prod' });
    const plumbline = await polled(cloud);
    await configure(plumbline, prodReads);
    expect(await outline(plumbline)).toEqual([['folders/2', 5, 2]]);

    cloud.faults.push({ match: /projects\?parent=folders/, outcome: errors.denied(), times: 1 });
    await plumbline.poll();
    expect(await outline(plumbline, { check: 'audit.missing-logs' })).toEqual([[null, 3, 2]]);

    [twin.labels, other.labels] = [{}, { env: 'prod' }];
    await plumbline.poll();
    expect(await outline(plumbline)).toEqual([[null, 5, 2]]);
    expect(await outline(plumbline, { folder: '2' })).toEqual([['projects/app', 3, 1]]);
    await applyFix(plumbline, (await fixesOf(plumbline))[0].id);
    expect([await openIds(plumbline), twin.policy.auditConfigs]).toEqual([[], undefined]);
  });

  it("keeps the target's exemptions, and turns on only the service that the rules name", async () => {
    const { cloud, folder } = withSecondProject({});
    folder.policy.auditConfigs = [
      auditConfig('run.googleapis.com', ['ADMIN_READ'], ['user:keep@example.com']),
    ];
    const plumbline = await polled(cloud);
    await configure(plumbline, {
      audit: [{ folder: 'folders/2', services: ['run.googleapis.com'], logTypes: ['DATA_WRITE'] }],
      exemptions: [{ member: 'user:keep@example.com', reason: 'Yes' }],
    });
    const [{ id, title, fix }] = await fixesOf(plumbline);
    expect(title).toBe('Turn on DATA_WRITE logs for run in folders/2');
    expect(fix.steps[0].code).toMatch(
      /google_folder_iam_audit_config[^]*ADMIN_READ[^]*keep@example.com[^]*DATA_WRITE/,
    );
    await applyFix(plumbline, id);
    expect(folder.policy.auditConfigs).toMatchObject([
      {
        service: 'run.googleapis.com',
        auditLogConfigs: [{ exemptedMembers: ['user:keep@example.com'] }, { logType: 'DATA_WRITE' }],
      },
    ]);
  });

  it('for an inherited exemption is one edit where it is set, and leads the alert and the report', async () => {
    const { cloud, organization: top } = smallCloud();
    top.policy.auditConfigs = fullAuditLogs();
    const plumbline = await polled(cloud);
    const [standard, chat] = [
      await addWebhook(plumbline.context),
      await addWebhook(plumbline.context, { format: 'slack' }),
    ];
    top.policy.auditConfigs = fullAuditLogs(['user:sam@example.com']);
    await plumbline.poll();
    await allSent(plumbline);
    const [fix] = await fixesOf(plumbline);
    expect(standard.requests[0].body.data.fixes).toMatchObject([
      { id: fix.id, target: top.name, findings: 3, projects: 2 },
    ]);
    expect(chat.requests[0].body.text.split('\n')[1]).toMatch(
      /Fix: Remove the exemption of user:sam.*closes 3 findings in 2 projects/,
    );
    const { id } = await createReport(plumbline.context, {}, 'api');
    expect(/^## .*/m.exec(await loadReportText(plumbline.context, { id, format: 'md' }))[0]).toBe(
      '## What to fix first (1)',
    );
    await applyFix(plumbline, fix.id);
    expect(await fixesOf(plumbline)).toEqual([]);
  });
});

it('counts facets, folds like projects, and mutes in bulk', async () => {
  const { cloud, app } = smallCloud();
  app.policy.auditConfigs = fullAuditLogs();
  for (const api of ['run', 'redis', 'dns'])
    addProject(cloud, api, { parent: 'folders/2', labels: { team: 'web' }, apis: apis(api) });
  const plumbline = await polled(cloud);
  const { context } = plumbline;
  await configure(plumbline, { ownerLabel: 'team' });
  expect(
    await queryFindingFacets(context, { state: 'open', check: 'audit.missing-logs', label: 'team=web' }),
  ).toMatchObject({
    check: [{ findings: 3 }, { findings: 3 }],
    label: [
      { value: 'team=web', findings: 3 },
      { value: 'team=', findings: 1 },
    ],
    folder: [{ value: 'folders/2', findings: 3 }],
  });

  const { folders, rows } = await queryCoverageSummary(context, {});
  expect(folders).toMatchObject([{ name: 'folders/2', projects: 4, covered: 6, missing: 9 }]);
  expect(rows).toMatchObject([
    { projects: 4, missing: 12, cells: { 'run.googleapis.com': 'mmm', 'dns.googleapis.com': 'mmm' } },
    { projects: 1, project: 'app' },
  ]);
  expect((await queryCoverageRows(context, { answer: rows[0].answer, limit: 9 })).items).toHaveLength(4);

  const findingIds = idsOf(await plumbline.findings({ label: 'team=web' }));
  await createMute(context, { findingIds, reason: 'Soon', expiresAt: new Date('2999-01-01') });
  expect(idsOf(await plumbline.findings({ state: 'muted' }))).toEqual(findingIds);
  expect(await outline(plumbline)).toEqual([['organizations/1', 2, 1]]);
});
