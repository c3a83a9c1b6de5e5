import { describe, expect, it } from 'vitest';
import { queryCoverageRows } from '@/lib/areas/audit/coverage-queries';
import { downloadEvidence } from '@/lib/areas/audit/evidence-queries';
import { queryChanges } from '@/lib/queries/changes';
import { withFilterNotice } from '@/lib/queries/filter-notice';
import { queryFindings } from '@/lib/queries/findings';
import { queryOverview } from '@/lib/queries/overview';
import { queryProject } from '@/lib/queries/projects';
import { createReport } from '@/lib/reports/store';
import { loadReportText } from '@/lib/reports/stored';
import { grant, logEntry, revoke, userAgents, writePolicy } from '@/lib/simulator/model/activity';
import { addContainer, addProject, apis } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { auditConfig, firewall, tcp } from '@/lib/simulator/model/resources';
import { day, hour, minute } from '@/lib/util/time';
import { fullAuditLogs, smallCloud } from '@/test/support/cloud';
import { configure } from '@/test/support/config';
import { advance, eventually, polled } from '@/test/support/plumbline';
import { addWebhook, allSent } from '@/test/support/receiver';

const [pat, kim] = [{ principal: 'pat@example.com' }, { principal: 'kim@example.com' }];
const summaries = async (plumbline, input) => (await plumbline.changes(input)).map(({ summary }) => summary);
const sent = ({ requests }, list) => requests.flatMap(({ body }) => body.data[list]);

function cloudOfLastWeek() {
  const parts = smallCloud();
  advance(parts.cloud, -7 * day);
  return parts;
}

async function evidence({ context }, input) {
  const response = await downloadEvidence(context, {
    from: new Date(Date.now() - 8 * day),
    format: 'json',
    ...input,
  });
  return (await response.json()).items;
}

async function report({ context, cloud }, request = {}) {
  const { id } = await createReport(context, request, 'api', cloud.now());
  return JSON.parse(await loadReportText(context, { id, format: 'json' }));
}

describe('a project that appears', () => {
  it.each(['api', 'assets'])('is one change with %s, and its findings are new and sent', async (source) => {
    const { cloud, folder } = smallCloud();
    const plumbline = await polled(cloud, { PLUMBLINE_SOURCE: source });
    const webhook = await addWebhook(plumbline.context);
    const { name: parent } = addContainer(cloud, 'folders/3', { parent: folder.name });
    const firewalls = [
      firewall('fresh', 'stray', { sourceRanges: ['10.0.0.0/8'], allowed: tcp(22), targetTags: ['none'] }),
    ];
    addProject(cloud, 'fresh', { parent, apis: apis('compute'), firewalls });
    await plumbline.poll();
    await plumbline.poll();
    await allSent(plumbline);

    expect(await plumbline.changes()).toMatchObject([{ kind: 'project', type: 'created', project: 'fresh' }]);
    const findings = await plumbline.findings({ project: 'fresh' });
    expect(findings.map(({ check, baseline }) => `${check} ${baseline}`).sort()).toEqual([
      'audit.missing-logs false',
      'audit.not-all-services false',
      'firewall.no-targets false',
    ]);
    expect(
      sent(webhook, 'opened')
        .map(({ id }) => id)
        .sort(),
    ).toEqual(findings.map(({ id }) => id).sort());
  });

  it.each([
    [
      'an exclusion is lifted',
      (_, settings) => (settings.exclude = []),
      { PLUMBLINE_EXCLUDE: 'projects/app' },
    ],
    ['its folder can at last be listed', (cloud) => (cloud.faults = []), {}],
  ])('is a baseline when %s', async (_, reveal, overrides) => {
    const { cloud } = smallCloud();
    if (!overrides.PLUMBLINE_EXCLUDE)
      cloud.faults.push({ match: /parent=folders/, outcome: errors.denied() });
    const plumbline = await polled(cloud, overrides);
    reveal(cloud, plumbline.settings);
    await plumbline.poll();
    expect(await plumbline.changes()).toEqual([]);
    expect(new Set((await plumbline.findings({ project: 'app' })).map(({ baseline }) => baseline))).toEqual(
      new Set([true]),
    );
  });
});

describe('a project that is moved and relabelled', () => {
  it('keeps its old folder and labels in past views, reports, evidence, changes and alerts', async () => {
    const { cloud, app, folder } = cloudOfLastWeek();
    folder.displayName = 'payments';
    const next = addContainer(cloud, 'folders/3', { parent: 'organizations/1', displayName: 'retail' });
    app.labels = { team: 'old' };
    const plumbline = await polled(cloud);
    const { context } = plumbline;
    const hooks = [
      await addWebhook(context, { folder: folder.name }),
      await addWebhook(context, { label: 'team=old' }),
    ];
    const step = async (edit) => {
      advance(cloud, hour);
      edit();
      await plumbline.poll();
    };
    const viewer = (node, name) => grant('roles/viewer', `user:${name}@example.com`)(node.policy);
    await step(() => [viewer(folder, 'while-there'), viewer(next, 'before-arriving')]);
    const at = new Date(cloud.now().getTime() + minute);
    await step(() => Object.assign(app, { parent: next.name, labels: { team: 'new' } }));
    await step(() => [viewer(folder, 'after-leaving'), viewer(app, 'own')]);

    expect(await queryProject(context, { project: 'app', at })).toMatchObject({
      labels: { team: 'old' },
      ancestors: [{ name: folder.name }, {}],
    });
    for (const old of [{ folder: folder.name }, { label: 'team=old' }]) {
      const rows = async (input) => (await queryCoverageRows(context, { ...old, ...input, limit: 9 })).items;
      expect([await rows({ at }), await rows()]).toMatchObject([[{ project: 'app' }], []]);
      expect([(await plumbline.findings({ ...old, at })).length, await plumbline.findings(old)]).toEqual([
        3,
        [],
      ]);
      expect((await evidence(plumbline, old))[0].project).toBe('app');
      expect(await evidence(plumbline, { ...old, from: cloud.now() })).toEqual([]);
    }
    expect(await evidence(plumbline, { label: 'team=new', to: at })).toEqual([]);

    const move = expect.stringContaining('moved from payments (folders/2) to retail (folders/3)');
    const named = (name) => expect.stringContaining(name);
    expect(await summaries(plumbline, { project: 'app', inherited: 'true' })).toEqual([
      named('own'),
      move,
      named('while-there'),
    ]);
    expect(await summaries(plumbline, { label: 'team=old' })).toEqual([move, named('while-there')]);
    await allSent(plumbline);
    for (const hook of hooks)
      expect(
        sent(hook, 'changes')
          .filter(({ project }) => project)
          .map(({ summary }) => summary),
      ).toEqual([move]);

    advance(cloud, 7 * day - 2 * hour);
    expect((await report(plumbline, { folder: folder.name })).coverage).toMatchObject({
      before: { missing: 6 },
      now: { missing: 0, percent: null },
    });
  });

  it('is unknown while its parent is, whatever its last folder turns on', async () => {
    const { cloud, app, folder } = smallCloud();
    folder.policy.auditConfigs = fullAuditLogs();
    const plumbline = await polled(cloud, { PLUMBLINE_SCOPES: 'projects/app,folders/2' });
    cloud.faults.push({
      match: new RegExp(`v3/projects(/(app|${app.number}))?\\?`),
      outcome: errors.denied(),
    });
    await plumbline.poll();
    expect((await plumbline.coverage('app')).services[0].logTypes.DATA_READ).toMatchObject({
      state: 'unknown',
      lastKnownFrom: [folder.name],
    });
    expect((await plumbline.project('app')).coverage).toMatchObject({ covered: 0, unknown: 6 });
  });
});

describe('writes between two polls', () => {
  const owner = ['roles/owner', 'user:sam@example.com'];

  it('are two changes, marked as undone and sent once, where they cancel out', async () => {
    const { cloud, app } = cloudOfLastWeek();
    writePolicy(cloud, app, pat, grant(...owner), { at: new Date(Date.now() - 9 * day) });
    writePolicy(cloud, app, pat, revoke(...owner), { at: new Date(Date.now() - 8 * day) });
    const plumbline = await polled(cloud);
    const webhook = await addWebhook(plumbline.context);
    const edits = [
      [pat, grant(...owner)],
      [pat, grant('roles/viewer', owner[1])],
      [kim, revoke(...owner)],
    ];
    for (const [caller, edit] of edits) {
      advance(cloud, minute);
      writePolicy(cloud, app, caller, edit);
    }
    await plumbline.poll();
    await plumbline.poll();
    await allSent(plumbline);
    expect(await plumbline.changes()).toMatchObject([
      { undone: true, actor: kim, summary: expect.stringMatching(/roles\/owner removed.*undone/) },
      { undone: true, actor: pat, severity: 'high', summary: expect.stringMatching(/roles\/owner granted/) },
      { undone: false, actor: pat, summary: expect.stringMatching(/roles\/viewer granted/) },
    ]);
    expect(sent(webhook, 'changes')).toHaveLength(3);
  });

  it('are told by the watch, and are not undone where a read saw each', async () => {
    const { cloud, app } = smallCloud();
    const plumbline = await polled(cloud, { PLUMBLINE_WATCH_INTERVAL: '200ms' });
    const marks = (expected) =>
      eventually(async () =>
        expect((await plumbline.changes()).map(({ undone }) => undone)).toEqual(expected),
      );
    writePolicy(cloud, app, pat, grant(...owner));
    await marks([false]);
    writePolicy(cloud, app, pat, revoke(...owner));
    await marks([false, false]);
    writePolicy(cloud, app, kim, grant(...owner));
    writePolicy(cloud, app, kim, revoke(...owner));
    await marks([true, true, false, false]);
  });

  it('show in the evidence for as long as a log was off or someone was exempt', async () => {
    const { cloud, app, folder } = cloudOfLastWeek();
    const storage = auditConfig('storage.googleapis.com');
    folder.policy.auditConfigs = [...fullAuditLogs(), storage];
    const plumbline = await polled(cloud);
    const write = (node, auditConfigs) => {
      advance(cloud, hour);
      return writePolicy(cloud, node, pat, (policy) => (policy.auditConfigs = auditConfigs)).timestamp;
    };
    const times = [
      write(folder, [storage]),
      write(folder, [...fullAuditLogs(), storage]),
      write(app, fullAuditLogs(['user:sam@example.com'])),
      write(app, []),
      write(folder, [storage]),
    ];
    advance(cloud, hour);
    await plumbline.poll();

    const rows = await evidence(plumbline, { project: 'app', to: cloud.now() });
    const story = (service) =>
      rows
        .filter(
          (row) => row.service.startsWith(service) && row.logType === 'DATA_READ' && times.includes(row.from),
        )
        .map(({ from, state, exemptedMembers }) =>
          `${times.indexOf(from)} ${state} ${exemptedMembers}`.trim(),
        );
    expect(story('compute')).toEqual([
      '0 missing',
      '1 covered',
      '2 covered user:sam@example.com',
      '3 covered',
      '4 missing',
    ]);
    expect(story('storage')).toEqual(['2 covered user:sam@example.com', '3 covered']);
  });
});

describe('the log', () => {
  it('gives one write, and no blind one, for an entry that Google split', async () => {
    const { cloud, app } = smallCloud();
    const { protoPayload, ...entry } = writePolicy(
      cloud,
      app,
      pat,
      grant('roles/viewer', 'user:sam@example.com'),
    );
    const { etag, ...rest } = protoPayload.request.policy;
    cloud.entries = [rest, { bindings: [] }, { etag }].map((policy, index) => ({
      ...{ ...entry, insertId: `split.${index}`, split: { uid: 'one', index, totalSplits: 3 } },
      protoPayload: {
        ...protoPayload,
        request: { policy },
        response: policy,
        ...(index && { serviceData: { policyDelta: {} } }),
      },
    }));
    expect(await (await polled(cloud)).writes()).toMatchObject([
      {
        insertId: 'split.0',
        outcome: 'changed',
        blind: false,
        etagKnown: true,
        delta: ['+roles/viewer user:sam@example.com'],
      },
    ]);
  });

  it('blames a change only on the service and the whole method that can make it', async () => {
    const { cloud, app } = smallCloud();
    const plumbline = await polled(cloud);
    app.apis.push(...apis('redis'));
    app.labels = { team: 'pay' };
    const log = (caller, service, methodName) =>
      logEntry(cloud, app, caller, { serviceName: `${service}.googleapis.com`, methodName });
    log(pat, 'iam', 'google.iam.admin.v1.DisableServiceAccountKey');
    log(
      pat,
      'artifactregistry',
      'google.devtools.artifactregistry.v1.ArtifactRegistry.UpdateProjectSettings',
    );
    log(pat, 'firebase', 'google.firebase.v1.Firebase.UpdateProject');
    log(kim, 'serviceusage', 'google.api.serviceusage.v2beta.ServiceUsage.UpdateConsumerPolicy');
    await plumbline.poll();
    expect(await plumbline.changes({ kind: 'services' })).toMatchObject([{ candidates: [kim] }]);
    expect(await plumbline.changes({ kind: 'project' })).toMatchObject([{ candidates: [] }]);
  });

  it.each([
    ['Terraform', userAgents.terraform, 1],
    ['a script that gives temporary access', userAgents.gcloud, 0],
  ])(
    'tells whether one account that turns a grant back and forth with %s is flapping',
    async (_, userAgent, count) => {
      const { cloud, app } = smallCloud();
      for (let run = 0; run < 6; run++) {
        const edit = (run % 2 ? revoke : grant)('roles/viewer', 'user:sam@example.com');
        writePolicy(cloud, app, { ...pat, userAgent }, edit, { at: new Date(Date.now() - (9 - run) * hour) });
      }
      expect(await (await polled(cloud)).findings({ check: 'iam.flapping' })).toHaveLength(count);
    },
  );
});

it('gives the overview, the lists and the report the same figures', async () => {
  const { cloud, app, other } = smallCloud();
  const plumbline = await polled(cloud);
  app.policy.auditConfigs = fullAuditLogs();
  other.apis.push(...apis('redis', 'run'));
  addProject(cloud, 'fresh', { parent: 'organizations/1', apis: apis('run') });
  await plumbline.poll();
  cloud.faults.push({ match: new RegExp(`${other.number}:getIamPolicy`), outcome: errors.unavailable() });
  await plumbline.poll();

  const { worse } = await queryOverview(plumbline.context, { days: 7 });
  const opened = await plumbline.findings({ since: worse.since });
  const fixed = await plumbline.findings({ state: 'resolved', fixedSince: worse.since });
  expect([worse.findingCount, worse.fixedCount]).toEqual([opened.length, fixed.length]);
  const gapsIn = (findings) =>
    findings
      .filter(({ check }) => check === 'audit.missing-logs')
      .map(({ id }) => id)
      .sort();
  const { gaps } = await report(plumbline);
  expect([gapsIn(gaps.opened), gapsIn(gaps.fixed)]).toEqual([gapsIn(opened), gapsIn(fixed)]);
  expect([gaps.opened.length, gaps.fixed.length]).toEqual([3, 2]);
});

it('says so where a filter names what was never seen, with near matches', async () => {
  const { context, cloud } = await polled(smallCloud().cloud);
  const noticeOf = async (query, input) =>
    (await withFilterNotice(query)(context, { limit: 9, ...input })).notice;
  expect(await noticeOf(queryFindings, { project: 'othr' })).toBe(
    'No such project: no poll has seen othr. Did you mean other?',
  );
  expect(await noticeOf(queryChanges, { label: 'tem=pay' })).toBe('No project has had the label tem=pay.');
  expect(await noticeOf(queryChanges, { project: 'other', folder: '2' })).toBeUndefined();
  expect(await noticeOf(queryFindings, { check: 'firewall.open-to-intrenet' })).toBe(
    'There is no check firewall.open-to-intrenet. Did you mean firewall.open-to-internet?',
  );
  expect(await noticeOf(queryChanges, { kind: 'firewall-rules' })).toBe(
    'There is no kind firewall-rules. Did you mean firewall-rule?',
  );
  expect(await noticeOf(queryChanges, { kind: 'project' })).toBeUndefined();

  const own = { id: 'own.any', kind: 'project', when: 'true', severity: 'low', title: 'Any' };
  for (const checks of [[own], []]) {
    await configure({ context, cloud }, { checks });
    expect(await noticeOf(queryFindings, { check: own.id, state: 'muted' })).toBeUndefined();
  }
});
