import { once } from 'node:events';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createMute } from '@/lib/evaluate/mutes';
import { day, hour } from '@/lib/util/time';
import { queryCoverageRows } from '@/lib/areas/audit/coverage-queries';
import { downloadEvidence } from '@/lib/areas/audit/evidence-queries';
import { nextReportAfter, reportIfDue } from '@/lib/reports/schedule';
import { createReport } from '@/lib/reports/store';
import { loadReportText } from '@/lib/reports/stored';
import { addProject, apis } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { assetsOf } from '@/lib/simulator/routes/assets';
import { callsAbout, fullAuditLogs, smallCloud } from '@/test/support/cloud';
import { importInto, lines } from '@/test/support/imports';
import { advance, eventually, polled, startPlumbline } from '@/test/support/plumbline';
import { addWebhook } from '@/test/support/receiver';

async function report({ context, cloud }, request = {}) {
  const { id } = await createReport(context, request, 'api', cloud.now());
  const text = (format) => loadReportText(context, { id, format });
  return { text, ...JSON.parse(await text('json')) };
}

describe('a report', () => {
  it('keeps gaps opened, fixed and no longer visible apart, and never changes', async () => {
    const { cloud, app, other } = smallCloud();
    const dark = addProject(cloud, 'dark', { parent: 'organizations/1', apis: apis('run') });
    const plumbline = await polled(cloud);
    advance(cloud, 8 * day);
    app.apis.push(...apis('spanner'));
    other.policy.auditConfigs = fullAuditLogs(['user:sam@example.com']);
    cloud.faults.push({ match: callsAbout(dark), outcome: errors.denied() });
    await plumbline.poll();
    await createMute(plumbline.context, {
      check: 'audit.not-all-services',
      reason: 'soon',
      expiresAt: new Date(Date.now() + 12 * day),
    });

    const made = await report(plumbline);
    expect(made).toMatchObject({
      coverage: {
        before: { percent: 0, missing: 12 },
        now: { covered: 3, missing: 9, unknown: 3, percent: 20 },
      },
      gaps: {
        opened: [{ resource: 'spanner.googleapis.com' }],
        fixed: [{ project: 'other' }],
        noLongerVisible: [{ project: 'dark' }],
      },
      projects: [
        { project: 'app' },
        { project: 'dark', state: 'unreadable' },
        { project: 'other', percent: 100, percentBefore: 0 },
      ],
      newApis: [{ project: 'app', api: 'spanner.googleapis.com' }],
      newExemptions: Array(3).fill({ resource: 'projects/other', member: 'user:sam@example.com' }),
      mutesEnding: [{ reason: 'soon' }],
      unreadable: [{ resource: 'projects/dark', cause: 'permission-denied' }],
    });
    expect((await report(plumbline, { folder: '2' })).projects).toMatchObject([{ project: 'app' }]);

    const html = await made.text('html');
    cloud.faults = [];
    await plumbline.poll();
    expect(await made.text('html')).toBe(html);
  });

  it('gains nothing from a project that goes dark or drops out of view, or from stale data', async () => {
    const { cloud, app, other } = smallCloud();
    other.policy.auditConfigs = fullAuditLogs();
    const plumbline = await polled(cloud);
    const percents = [(await report(plumbline)).coverage.now.percent];
    for (const step of [
      () => cloud.faults.push({ match: callsAbout(app), outcome: errors.denied() }),
      () => cloud.projects.shift(),
    ]) {
      step();
      await plumbline.poll();
      percents.push((await report(plumbline)).coverage.now.percent);
    }
    advance(cloud, 2 * day);
    expect([...percents, (await report(plumbline)).coverage.now.percent]).toEqual([33, 33, 33, 0]);
  });

  it.each([/folders\/2:getIamPolicy/, /projects\?.*parent=folders(%2F|\/)2/])(
    'does not say that every project was read while %s is refused',
    async (match) => {
      const { cloud } = smallCloud();
      const plumbline = await polled(cloud);
      expect(await (await report(plumbline)).text('md')).toContain('Every project was read.');
      cloud.faults.push({ match, outcome: errors.denied() });
      await plumbline.poll();
      const text = await (await report(plumbline)).text('md');
      expect(text).toContain('1 folder or organization could not be read in full');
      expect(text).not.toContain('Every project was read.');
    },
  );

  it('tells what an import lacks from what could not be read', async () => {
    const { cloud } = smallCloud();
    const plumbline = await startPlumbline(cloud);
    await importInto(plumbline, lines(assetsOf(cloud, 'organizations/1', 'RESOURCE')));
    const text = await (await report(plumbline)).text('md');
    expect(text).toContain('The imported files lack some of what a poll reads in 2 projects.');
    expect(text).not.toMatch(/could not be read in full|Every project was read/);
  });

  it('keeps names from the cloud as text, in each form and in the mail', async () => {
    const mails = [];
    let refusals = 1;
    const smtp = new SMTPServer({
      disableReverseLookup: true,
      onAuth: ({ username, password }, _session, done) =>
        done(null, { user: password === 'p@ss' && username }),
      onMailFrom: (_address, _session, done) => done(refusals-- > 0 ? new Error('Try later') : null),
      onData: (stream, _session, done) => simpleParser(stream).then((mail) => (mails.push(mail), done())),
    });
    await once(smtp.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => smtp.close());
    const { cloud, folder, app } = smallCloud();
    folder.displayName = '<script>x</script> [a](http://evil.example) | b';
    app.id = '=cmd|calc';
    app.labels = { team: 'a\r\nBcc eve@example.com' };
    const plumbline = await polled(cloud, {
      PLUMBLINE_SMTP_URL: `smtp://me:p%40ss@127.0.0.1:${smtp.server.address().port}?tls.rejectUnauthorized=false`,
      PLUMBLINE_REPORT_FROM: 'plumbline@example.com',
      PLUMBLINE_REPORT_TO: 'a@example.com, b@example.com',
    });
    const { text } = await report(plumbline, {
      folder: 'folders/2',
      label: `team=${app.labels.team}`,
      send: true,
    });
    expect(await text('html')).not.toMatch(/<script|<link|src=/);
    expect(await text('md')).not.toMatch(/<script|[^\\]\]\(|cmd\|/);
    expect(await text('csv')).toContain("'=cmd|calc");
    await eventually(() => expect(mails).toHaveLength(1));
    expect(mails[0]).toMatchObject({
      subject: expect.stringContaining('team=a Bcc eve@example.com: Audit coverage is 0%'),
      to: { text: 'a@example.com, b@example.com' },
      html: expect.stringContaining('&lt;script&gt;'),
      attachments: [{ contentType: 'text/csv' }],
    });
  });
});

describe('the schedule', () => {
  it.each([
    ['keeps the local hour when clocks go forward', 1, 8, '2027-03-22T07:00:00Z', '2027-03-29T06:00:00Z'],
    ['keeps it when they go back', 1, 8, '2026-10-19T06:00:00Z', '2026-10-26T07:00:00Z'],
    ['runs in an hour that is skipped', 0, 2, '2027-03-21T01:00:00Z', '2027-03-28T01:00:00Z'],
    ['runs in an hour that is repeated', 0, 2, '2026-10-18T00:00:00Z', '2026-10-25T00:00:00Z'],
    ['and only once in it', 0, 2, '2026-10-25T00:00:05Z', '2026-11-01T01:00:00Z'],
  ])('%s', (_, weekday, hourOfDay, after, next) => {
    expect(nextReportAfter({ weekday, hour: hourOfDay, timeZone: 'Europe/Berlin' }, new Date(after))).toEqual(
      new Date(next),
    );
  });

  it('makes one report among several workers, one for a team, and one after weeks of downtime', async () => {
    const { db, settings, context } = await polled(
      smallCloud().cloud,
      { PLUMBLINE_REPORT_TIME_ZONE: 'Europe/Berlin' },
      { scheduled: false },
    );
    const tick = (at) =>
      Promise.all([1, 2, 3].map(() => reportIfDue(db, settings, new Date(0), new Date(at))));
    for (const at of ['2027-03-23T00:00Z', '2027-03-29T05:59Z', '2027-03-29T06:00Z', '2027-03-29T07:00Z'])
      await tick(at);
    await addWebhook(context, { reports: true, folder: 'folders/2' });
    await tick('2027-04-21T00:00Z');
    expect(await db.report.findMany({ orderBy: { serial: 'asc' } })).toMatchObject([
      { to: new Date('2027-03-29T06:00Z') },
      { from: new Date('2027-03-29T06:00Z'), folder: null },
      { to: new Date('2027-04-21T00:00Z'), folder: 'folders/2' },
    ]);
    expect(await db.delivery.count()).toBe(1);
  });
});

it('exports evidence that accounts for every instant, deleted projects included', async () => {
  const { cloud, folder, app } = smallCloud();
  folder.policy.auditConfigs = fullAuditLogs(['user:sam@example.com']);
  advance(cloud, -10 * day);
  const from = new Date(cloud.now().getTime() - day);
  const plumbline = await polled(cloud, {}, { scheduled: false });
  const steps = [
    [hour, () => cloud.faults.push({ match: /folders\/2:getIamPolicy/, outcome: errors.denied() })],
    [hour, () => ((cloud.faults = []), (folder.policy = {}))],
    [3 * day, () => undefined],
    [hour, () => (app.state = 'DELETE_REQUESTED')],
  ];
  for (const [pause, act] of steps) {
    advance(cloud, pause);
    act();
    await plumbline.poll();
  }
  const { items, caveat, to } = await (
    await downloadEvidence(plumbline.context, { from, folder: 'folders/2', format: 'json' })
  ).json();
  const rows = items.filter(
    ({ service, logType }) => service === 'storage.googleapis.com' && logType === 'DATA_READ',
  );
  expect(rows.map(({ state, note }) => `${state} ${note}`.trim())).toEqual([
    'not-observed before the first reading',
    'covered',
    'not-observed a policy could not be read',
    'missing',
    'not-observed no poll ran',
    'missing',
    'not-observed deleted, or outside the scopes',
  ]);
  expect(rows[1]).toMatchObject({
    project: 'app',
    grantedBy: ['folders/2'],
    exemptedMembers: ['user:sam@example.com'],
  });
  expect([...rows.map((row) => row.from), to]).toEqual([from.toISOString(), ...rows.map((row) => row.to)]);
  expect(caveat).toContain('not that logs were routed or kept');

  const cellAt = async (row) =>
    (await queryCoverageRows(plumbline.context, { q: 'app', at: new Date(row.from), limit: 9 })).items[0]
      ?.cells['storage.googleapis.com'];
  expect(await Promise.all(rows.map(cellAt))).toEqual([
    undefined,
    'xxx',
    'uuu',
    'mmm',
    'uuu',
    'mmm',
    undefined,
  ]);
});
