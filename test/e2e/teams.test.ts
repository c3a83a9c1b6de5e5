import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { grant, writePolicy } from '@/lib/simulator/model/activity';
import { day } from '@/lib/util/time';
import { serveCloud } from '@/test/support/cloud';
import { createDatabase } from '@/test/support/database';
import { rule } from '@/test/support/planned-cloud';
import { create, destroy, planOf } from '@/test/support/plans';
import { eventually } from '@/test/support/plumbline';
import { runCommand, sharedCleanUp, startServer } from '@/test/support/process';
import { grant as plannedGrant, pull } from '@/test/support/reviews';
import { marker, teamsCloud } from '@/test/support/teams';

const { cleanUp, runCleanUp } = sharedCleanUp();
const world = teamsCloud();
const tomorrow = new Date(Date.now() + day).toISOString();
const terms = { reason: 'Accepted', expiresAt: tomorrow };
let env, server, admin, viewer, maintainer, ci, theirs;

function callerWith(token) {
  async function send(method, path, body) {
    const response = await fetch(server.url + (path === '/metrics' ? '' : '/api/v1') + path, {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    return { status: response.status, text, json: () => JSON.parse(text) };
  }
  async function ok(...request) {
    const reply = await send(...request);
    expect(reply.status, `${request[1]}: ${reply.text}`).toBeLessThan(300);
    return reply.json();
  }
  return {
    send,
    get: (path) => ok('GET', path),
    post: (path, body) => ok('POST', path, body),
    items: async (path) => (await ok('GET', path)).items,
    status: async (...request) => (await send(...request)).status,
  };
}

const tokenFor = async (fields) => callerWith((await admin.post('/tokens', fields)).token);
const openSsh = (project, name = 'more') =>
  planOf(
    create(
      `google_compute_firewall.${name}`,
      rule(name, { project, source_ranges: ['0.0.0.0/0'], allow: [{ protocol: 'tcp', ports: ['5432'] }] }),
    ),
  );
const makePublic = (project) =>
  planOf(create('google_project_iam_member.all', { project, role: 'roles/owner', member: 'allUsers' }));
const record = (caller, plan, number) => caller.post(`/plans?record=true&link=${pull(number)}`, plan);

const kinds = ['iam-policy', 'firewall-rule', 'armor-policy', 'instance', 'cluster'];
const resourcesOf = async (project) =>
  (await Promise.all(kinds.map((kind) => admin.items(`/projects/${project}/resources?kind=${kind}`)))).flat();

async function poll() {
  const { id } = await admin.post('/polls');
  await eventually(async () => expect((await admin.get(`/polls/${id}`)).state).toBe('done'));
}

beforeAll(async () => {
  env = {
    ...(await serveCloud(world.cloud, cleanUp)).env,
    DATABASE_URL: await createDatabase(),
    PLUMBLINE_AUTH: 'token',
  };
  const made = async (...args) =>
    callerWith((await runCommand(['token', 'create', ...args], env, { cleanUp })).stdout.trim());
  admin = await made('--role', 'admin');
  viewer = await made('--role', 'viewer', '--label', 'team=pay');
  server = await startServer(env, { cleanUp });
  await poll();
  world.edit();
  await poll();
  maintainer = await tokenFor({ role: 'maintainer', folder: 'folders/2' });
  ci = await tokenFor({ role: 'ci', label: 'team=pay' });

  const findings = await admin.items('/findings?project=zebra-app');
  const resources = await resourcesOf('zebra-app');
  const [fix] = await admin.items('/fixes?project=zebra-app&check=armor.unattached');
  await admin.post(`/fixes/${fix.id}/tracking`, { note: 'Ask zebra' });
  await admin.post('/reports', { label: 'team=pay' });
  theirs = {
    findings,
    resources,
    fix,
    changes: await admin.items('/changes?project=zebra-app'),
    mute: await admin.post('/mutes', { findingId: findings.at(-1).id, ...terms, reason: 'For zebra' }),
    report: await admin.post('/reports', {}),
    review: await record(admin, makePublic('zebra-app'), 1),
  };
});
afterAll(runCleanUp);

describe('a limited viewer', () => {
  /** What each parameter is tried with: the other team's, and its own, whose answers might name the other team. */
  async function candidates() {
    const ids = (items) => items.map(({ id }) => id);
    const own = await resourcesOf('pay-app');
    const resources = [...theirs.resources, ...own, ...(await resourcesOf('host'))];
    const lists = ['/findings', '/changes', '/fixes', '/reports'].map((path) => admin.items(path));
    return {
      id: [...ids((await Promise.all(lists)).flat()), theirs.mute.id, theirs.review.id],
      project: ['zebra-app', '777000777', 'zebra-apq', 'pay-app', 'host'],
      folder: ['folders/777', 'organizations/1'],
      label: ['team=zebra', 'team'],
      resource: [...new Set(['organizations/1', ...resources.map(({ resource }) => resource)])],
      kind: kinds.slice(0, 2),
      name: ['zebra-gke', 'pay-gke'],
      location: ['europe-west1'],
      network: ['main', 'default'],
      source: ['zebra-vm', '10.0.0.1'],
      target: ['zebra-vm', 'pay-vm', '10.10.0.5'],
      q: ['zebr'],
      actor: ['zebra@example.com'],
      member: ['zebra@example.com'],
      versions: ids(theirs.resources.slice(0, 2)),
      instants: [new Date(Date.now() - day).toISOString()],
    };
  }

  /** Every mix of the required parameters, alone and with each value of each optional one. */
  function requestsFor(path, parameters, values) {
    const valuesOf = ({ name, schema }) =>
      values[name] ??
      schema.enum ??
      (name === 'at' ? [new Date().toISOString()] : undefined) ??
      (['from', 'to', 'since'].includes(name) ? values[schema.format ? 'instants' : 'versions'] : undefined);
    const bases = parameters
      .filter(({ required }) => required)
      .reduce(
        (all, parameter) =>
          all.flatMap((base) =>
            (valuesOf(parameter) ?? ['1']).map((value) => [...base, [parameter.name, value]]),
          ),
        [[]],
      );
    const extras = parameters
      .filter(({ required }) => !required)
      .flatMap((parameter) =>
        (valuesOf(parameter) ?? []).slice(0, 6).map((value) => [parameter.name, value]),
      );
    const varied = bases.length > 10 ? extras.filter(([name]) => name === 'format') : extras;
    return bases
      .flatMap((base) => [base, ...varied.map((extra) => [...base, extra])])
      .map((pairs) => {
        const given = Object.fromEntries(pairs);
        const filled = path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(given[name]));
        const query = new URLSearchParams(pairs.filter(([name]) => !path.includes(`{${name}}`)));
        return { url: `${filled.replace('/api/v1', '')}?${query}`, sent: Object.values(given) };
      });
  }

  it('finds nothing of another team on any route of the OpenAPI document', async () => {
    const { paths } = await admin.get('/openapi.json');
    const values = await candidates();
    const theirIds = [...theirs.findings, theirs.mute, theirs.report, theirs.review].map(({ id }) => id);
    const [faults, answered] = [[], new Set()];
    for (const [path, operations] of Object.entries(paths))
      for (const [method, { parameters }] of Object.entries(operations)) {
        const requests = requestsFor(path, parameters, values);
        for (const { url, sent } of method === 'get' ? requests : requests.slice(0, 1)) {
          const { status, text } = await viewer.send(method.toUpperCase(), url);
          const said = sent.reduce(
            (rest, value) => (value.length > 4 ? rest.replaceAll(value, '') : rest),
            text,
          );
          // A refusal or an empty answer may repeat what was sent.
          const read = status === 200 && !/"notice":"|"items":\[\]/.test(text) ? text : said;
          const [leak] =
            new RegExp(`.{0,60}(${[marker.source, ...theirIds].join('|')}).{0,40}`, 'i').exec(read) ?? [];
          if (leak || status >= 500 || (method !== 'get' && status < 400))
            faults.push(`${status} ${url} ${leak}`);
          if (status === 200) answered.add(path);
          if (status === 403) break;
        }
      }
    expect(faults).toEqual([]);
    expect(answered.size).toBeGreaterThan(38);
    expect(await viewer.status('GET', '/metrics')).toBe(403);
    expect((await admin.send('GET', '/findings?project=host')).text).toMatch(/zebra-vm/);
  });

  it("cannot tell another team's things from those that do not exist", async () => {
    const pairs = [
      ['/projects/*', 'zebra-app', 'tiger-app'],
      ['/findings?project=*', 'zebra-app', 'tiger-app'],
      ['/findings?label=*', 'team=zebra', 'team=tiger'],
      ['/findings?folder=*', 'folders/777', 'folders/888'],
      ['/findings/*', theirs.findings[0].id, 'nothing'],
      ['/fixes/*', theirs.fix.id, 'nothing'],
      ['/changes/*', theirs.changes[0].id, '99999'],
      ['/reports/*', theirs.report.id, 'nothing'],
      ['/reviews/*', theirs.review.id, 'nothing'],
    ];
    for (const [path, ...names] of pairs) {
      const [real, unreal] = await Promise.all(
        names.map(async (name) =>
          (await viewer.send('GET', path.replace('*', name))).text.replaceAll(name, '*'),
        ),
      );
      expect(real).toBe(unreal);
    }
  });

  it.each([
    ...['projects', 'findings', 'fixes', 'changes', 'checks', 'events', 'coverage'],
    ...['firewall-rules', 'clusters', 'armor-policies', 'iam-writes', 'grants'],
  ])("has the same %s as an admin's list, filtered", async (list) => {
    const [limited, filtered] = [
      await viewer.items(`/${list}`),
      await admin.items(`/${list}?label=team=pay`),
    ];
    // Only where the admin's item names the other team may the two differ, and then only in their words.
    const comparable = (items) =>
      items.map((item, index) =>
        marker.test(JSON.stringify(filtered[index]) ?? '')
          ? [item.id, item.severity, item.findings, !marker.test(filtered[index].title) && item.title]
          : { ...item, waitsOnOthers: undefined },
      );
    expect(filtered.length).toBeGreaterThan(0);
    expect(comparable(limited)).toEqual(comparable(filtered));
  });

  it('sees what it inherits and shares, without its neighbours', async () => {
    const [ssh] = await viewer.items('/findings?project=host&check=firewall.open-to-internet');
    expect(ssh.explanation.join()).toMatch(/pay-vm \(pay-app\).*\(hidden\)|\(hidden\).*pay-vm \(pay-app\)/);
    const { rules } = await viewer.get('/projects/pay-app/clusters/europe-west1/pay-gke');
    expect(rules.map(({ name }) => name)).toEqual(expect.arrayContaining(['ssh', 'to-pay']));
    const [shared] = (await viewer.get('/projects/pay-app/shared-vpc-rules')).networks;
    expect(shared.rules.map(({ name }) => name).sort()).toEqual(rules.map(({ name }) => name).sort());
    const [policy] = await viewer.items('/versions?resource=organizations/1&kind=iam-policy');
    expect(JSON.stringify(policy.body)).toContain('deploy@(hidden).iam');
    const fates = async (caller) =>
      (await caller.get('/projects/pay-app/log-routes')).services.map(({ state, retentionDays }) => [
        state,
        retentionDays,
      ]);
    expect(await fates(viewer)).toEqual(await fates(admin));
    expect((await viewer.items('/reports')).map(({ label }) => label)).toEqual(['team=pay']);

    const { fixes, projects } = await viewer.get('/overview');
    expect(projects.total).toBe(1);
    const waits = (check) => fixes.find(({ checks }) => checks.includes(check)).waitsOnOthers;
    expect([waits('armor.deny-all'), waits('firewall.autopilot-tag-mismatch')]).toEqual([false, true]);
    expect(fixes.find(({ checks }) => checks.includes('audit.missing-logs'))).toMatchObject({
      title: expect.stringContaining('DATA_READ'),
      target: 'organizations/1',
      waitsOnOthers: true,
    });
  });

  it('learns what can reach its VM on a Shared VPC, and cannot ask from a neighbour', async () => {
    for (const [source, port, outcome] of [
      ['203.0.113.7', 22, 'allow'],
      ['10.10.0.0/20', 8443, 'deny'],
    ]) {
      const path = `/reach?target=pay-vm&source=${source}&port=${port}`;
      const answer = await viewer.get(path);
      expect([answer.outcome, (await admin.get(path)).outcome]).toEqual([outcome, outcome]);
      expect(JSON.stringify(answer)).not.toMatch(marker);
    }
    expect(await viewer.status('GET', '/reach?target=pay-vm&source=zebra-vm&port=22')).toBe(400);
  });
});

describe("a limited caller's plan", () => {
  it('is undecided outside its projects, whether or not they exist', async () => {
    const policy = (project) =>
      planOf(destroy('google_project_iam_policy.all', { project, policy_data: '{"bindings":[]}' }));
    const [real, unreal] = [
      await ci.post('/plans', policy('zebra-app')),
      await ci.post('/plans', policy('tiger-app')),
    ];
    expect(real).toMatchObject({ verdict: 'block', undecided: [{ code: 'outside-remit' }], changes: [] });
    expect(JSON.stringify(real)).not.toMatch(marker);
    const settled = (review) => ({
      ...review,
      reviewedAt: 0,
      blockers: review.blockers.map((each) => ({ ...each, id: 0 })),
    });
    expect(settled(real)).toEqual(settled(unreal));
    expect((await ci.post('/plans', openSsh('host'))).undecided).toMatchObject([{ code: 'outside-remit' }]);
    expect(await ci.status('GET', '/findings')).toBe(403);
  });

  it("is judged against the whole estate, and says only how many other teams' projects it affects", async () => {
    const [network, lead] = await Promise.all(
      ['ci', 'maintainer'].map((role) => tokenFor({ role, label: 'team=platform' })),
    );
    const review = await record(network, openSsh('host'), 2);
    expect(review).toMatchObject({ verdict: 'block', otherProjects: 2 });
    expect(review.blockers).toMatchObject([{ title: 'The plan would harm 2 projects of other teams' }]);
    expect(JSON.stringify([review, await lead.get(`/reviews/${review.id}`)])).not.toMatch(/zebra|pay-/);
    expect(JSON.stringify(await admin.get(`/reviews/${review.id}`))).toMatch(marker);
    expect(await lead.status('POST', `/reviews/${review.id}/approval`, terms)).toBe(403);
  });
});

describe('a maintainer', () => {
  it('approves only its own plans', async () => {
    const approve = (caller, { id }) => caller.status('POST', `/reviews/${id}/approval`, terms);
    const [own, abroad] = [
      await record(ci, makePublic('pay-app'), 3),
      await record(ci, makePublic('zebra-app'), 4),
    ];
    const byLabel = await tokenFor({ role: 'maintainer', label: 'team=pay' });
    expect([await approve(viewer, own), await approve(ci, own)]).toEqual([403, 403]);
    expect([await approve(maintainer, theirs.review), await approve(byLabel, abroad)]).toEqual([404, 403]);
    expect(await approve(maintainer, own)).toBe(201);
    expect((await record(ci, makePublic('pay-app'), 3)).verdict).toBe('approved');
  });

  it('keeps a ticket for a fix, which is its own team’s', async () => {
    const [{ id }] = await maintainer.items('/fixes?check=armor.deny-all');
    const ticket = { link: 'https://tickets.example.com/1', note: 'Soon', dueAt: '2020-01-01T00:00:00.000Z' };
    await maintainer.post(`/fixes/${id}/tracking`, ticket);
    expect((await maintainer.get(`/fixes/${id}`)).tracking).toMatchObject([{ ...ticket, team: 'folders/2' }]);
    expect(await maintainer.status('POST', `/fixes/${theirs.fix.id}/tracking`, ticket)).toBe(404);
    expect(await maintainer.status('POST', `/fixes/${id}/tracking`, { link: 'javascript:1' })).toBe(400);
    const overdue = async (scope) =>
      (await admin.get(`/reports/${(await admin.post('/reports', scope)).id}?format=json`)).overdue;
    expect(await overdue({})).toMatchObject([{ id, team: 'folders/2', link: ticket.link }]);
    expect([await overdue({ folder: 'folders/2' }), await overdue({ folder: 'folders/777' })]).toMatchObject([
      [{ id }],
      [],
    ]);
  });

  it('mutes only what lies wholly within its projects', async () => {
    const mute = (scope) => maintainer.status('POST', '/mutes', { ...scope, ...terms });
    const [[own], [shared]] = await Promise.all(
      ['pay-app', 'host'].map((id) => maintainer.items(`/findings?project=${id}`)),
    );
    const check = 'armor.deny-all';
    const refused = [
      { findingId: shared.id },
      { findingIds: [own.id, shared.id] },
      { check },
      { check, folder: 'organizations/1' },
      { check, label: 'team=zebra' },
    ];
    for (const scope of refused) expect(await mute(scope), JSON.stringify(scope)).toBe(403);
    for (const scope of [{ findingId: theirs.findings[0].id }, { check, project: 'zebra-app' }])
      expect(await mute(scope)).toBe(422);
    expect(await maintainer.status('DELETE', `/mutes/${theirs.mute.id}`)).toBe(404);
    expect(await viewer.status('POST', '/mutes', { findingId: own.id, ...terms })).toBe(403);

    expect([await mute({ findingId: own.id }), await mute({ check, folder: 'folders/2' })]).toEqual([
      201, 201,
    ]);
    const mutes = await maintainer.items('/mutes');
    expect(mutes).toHaveLength(2);
    for (const { id } of mutes) expect(await maintainer.status('DELETE', `/mutes/${id}`)).toBe(200);
  });
});

it("exports a team's changes, and does not call one unreviewed because its review is another's", async () => {
  const member = 'user:auditor@example.com';
  const projects = [world.pay, world.zebra];
  const grants = projects.map(({ id }, index) => plannedGrant(`g${index}`, id, 'roles/browser', member));
  await record(admin, planOf(...grants), 5);
  for (const project of projects)
    writePolicy(world.cloud, project, { principal: 'ci@example.com' }, grant('roles/browser', member));
  await poll();

  const path = `/changes/export?format=json&from=${new Date(Date.now() - day).toISOString()}`;
  const [limited, filtered] = [await viewer.items(path), await admin.items(`${path}&label=team=pay`)];
  const verdicts = (lines) => lines.map(({ id, verdict }) => [id, verdict]);
  expect(verdicts(limited)).toEqual(verdicts(filtered));
  expect(limited.filter(({ verdict }) => verdict)).toMatchObject([
    { project: 'pay-app', verdict: 'pass', review: '(hidden)', link: '(hidden)', recordedBy: null },
  ]);
  expect(JSON.stringify(limited)).not.toMatch(marker);
  expect(await viewer.items(`${path}&unreviewed=true`)).toHaveLength(limited.length - 1);
});

it('refuses a limit that would be ignored', async () => {
  for (const fields of [
    { role: 'admin', label: 'team=pay' },
    { role: 'viewer', label: '' },
    { role: 'viewer', folder: '2' },
  ])
    expect([400, 422]).toContain(await admin.status('POST', '/tokens', fields));
});

it('follows a project that moves, in cached answers too', async () => {
  const seen = async () => [
    (await maintainer.items('/projects')).map(({ id }) => id),
    (await maintainer.items('/fixes?check=armor.deny-all')).map(({ example }) => example.project),
  ];
  expect(await seen()).toEqual([['pay-app'], ['pay-app']]);
  [world.pay.parent, world.zebra.parent] = ['folders/777', 'folders/2'];
  await poll();
  expect(await seen()).toEqual([['zebra-app'], ['zebra-app']]);
});
