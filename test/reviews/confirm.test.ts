import { existsSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { queryEvents } from '@/lib/queries/events';
import { addProject, apis, createCloud, findProject } from '@/lib/simulator/model/cloud';
import { firewall, tcp } from '@/lib/simulator/model/resources';
import { expireReviews } from '@/lib/store/reviews';
import { day } from '@/lib/util/time';
import { importInto } from '@/test/support/imports';
import { planWorld, sendWrite, worldScope } from '@/test/support/plan-world';
import { plannedCloud } from '@/test/support/planned-cloud';
import { create, planOf, refer, reviewOf, unknown, withExpressions } from '@/test/support/plans';
import { polled, startPlumbline } from '@/test/support/plumbline';
import { gateOf, grant, openPorts, pull } from '@/test/support/reviews';
import { describeWithShared, sharedJson, sharedPath } from '@/test/support/shared';

const open = (cloud, name, port, range = '0.0.0.0/0') =>
  findProject(cloud, 'host').firewalls.push(
    firewall('host', name, { sourceRanges: [range], allowed: tcp(port) }),
  );
const byName = (items) => Object.fromEntries(items.map((item) => [item.resource.split('/').at(-1), item]));

it('tells an approved apply from one that differs, stops half-way, was blocked or was never reviewed', async () => {
  const plumbline = await polled(plannedCloud());
  const { cloud, context } = plumbline;
  const { record, approve, stored } = gateOf(plumbline);
  const inside = '192.168.7.0/24';
  const reviews = [
    await record(planOf(openPorts('ssh', [22])), 1),
    await record(planOf(openPorts('api', [8080], inside)), 2),
    await record(planOf(openPorts('one', [81], inside), openPorts('two', [82], inside)), 3),
    await record(planOf(grant('ana', 'sandbox', 'roles/editor', 'user:ana@example.com')), 4),
    await record(planOf(openPorts('late', [83], inside)), 5, new Date(Date.now() - 15 * day)),
  ];
  await approve(reviews[0]);
  open(cloud, 'ssh', 22);
  open(cloud, 'api', 9090, inside);
  open(cloud, 'one', 81, inside);
  open(cloud, 'late', 83, inside);
  open(cloud, 'rdp', 3389);
  findProject(cloud, 'sandbox').policy = {
    bindings: [{ role: 'roles/editor', members: ['user:ana@example.com'] }],
  };
  await plumbline.poll();

  const after = await Promise.all(reviews.map(stored));
  expect(after.map(({ outcome }) => outcome)).toEqual([
    'applied',
    'differs',
    'partly-applied',
    'applied',
    'expired',
  ]);
  expect(after[1].expected).toMatchObject([
    { planned: expect.stringContaining('8080'), seen: expect.stringContaining('9090') },
  ]);
  expect(byName(await plumbline.changes())).toMatchObject({
    ssh: {
      review: { id: reviews[0].id, link: pull(1), verdict: 'approved' },
      summary: expect.not.stringContaining('blocked'),
    },
    sandbox: {
      review: { verdict: 'block' },
      severity: 'high',
      summary: expect.stringContaining('its plan was blocked'),
    },
  });
  expect(Object.keys(byName(await plumbline.changes({ unreviewed: 'true' }))).sort()).toEqual([
    'api',
    'late',
    'rdp',
  ]);
  expect(byName(await plumbline.findings({ check: 'firewall.open-to-internet' }))).toMatchObject({
    ssh: { approval: { approvedBy: 'pat@example.com', reason: 'It is meant', review: { link: pull(1) } } },
    rdp: { approval: null },
  });
  const { items } = await queryEvents(context, { limit: 1000, unreviewed: true });
  const fed = byName(items.flatMap(({ type, data }) => (type === 'change' ? data : [])));
  expect(Object.keys(fed).sort()).toEqual(['api', 'late', 'rdp', 'sandbox']);

  for (const at of [new Date(), new Date()]) await expireReviews(plumbline.db, at);
  const feed = await queryEvents(context, { limit: 1000 });
  expect(feed.items.filter(({ type }) => type === 'review.expired')).toMatchObject([
    { data: { id: reviews[4].id, outcome: 'expired' } },
  ]);
});

it('alerts on an apply that provably came after its approval had expired', async () => {
  const plumbline = await polled(plannedCloud());
  const { record, approve, stored } = gateOf(plumbline);
  const reviews = [
    await record(planOf(openPorts('ssh', [22])), 1),
    await record(planOf(openPorts('rdp', [3389])), 2),
  ];
  for (const review of reviews) await approve(review);
  await plumbline.db.approval.updateMany({ data: { expiresAt: new Date() } });
  // The last poll came before the expiry, so this one may have been applied in time.
  open(plumbline.cloud, 'ssh', 22);
  await plumbline.poll();
  open(plumbline.cloud, 'rdp', 3389);
  await plumbline.poll();

  expect(byName(await plumbline.changes())).toMatchObject({
    ssh: { review: { verdict: 'approved' }, summary: expect.not.stringContaining('blocked') },
    rdp: { review: { verdict: 'block' }, summary: expect.stringContaining('its plan was blocked') },
  });
  expect(await Promise.all(reviews.map(stored))).toMatchObject([
    { verdict: 'approved', outcome: 'applied' },
    { verdict: 'block', outcome: 'applied' },
  ]);
  expect(byName(await plumbline.findings({ check: 'firewall.open-to-internet' }))).toMatchObject({
    ssh: { approval: { reason: 'It is meant' } },
    rdp: { approval: null },
  });
});

it('alerts on an edit that an undecided resource of a blocked plan may have made', async () => {
  const plumbline = await polled(plannedCloud());
  const { cloud } = plumbline;
  const { record, approve } = gateOf(plumbline);
  const recordUnknown = (number, change, argument) =>
    record(
      withExpressions(
        planOf(
          { ...change, change: { ...change.change, ...unknown(argument) } },
          create('terraform_data.later', {}, unknown('output')),
        ),
        {
          [change.address]: { [argument]: refer('terraform_data.later.output', 'terraform_data.later') },
        },
      ),
      number,
    );
  const reviews = [
    await recordUnknown(1, openPorts('ssh', [22], null), 'source_ranges'),
    await recordUnknown(2, openPorts('meant', [22], null), 'source_ranges'),
    await recordUnknown(3, grant('ana', 'sandbox', undefined, 'user:ana@example.com'), 'role'),
    await recordUnknown(4, grant('cy', 'logs', undefined, 'user:cy@example.com'), 'role'),
  ];
  for (const { blockers } of reviews) expect(blockers).toMatchObject([{ type: 'undecided' }]);
  await approve(reviews[1]);
  for (const name of ['ssh', 'meant', 'other']) open(cloud, name, 22, '10.9.0.0/24');
  for (const id of ['sandbox', 'logs'])
    findProject(cloud, id).policy = {
      bindings: [{ role: 'roles/browser', members: ['user:ana@example.com'] }],
    };
  await plumbline.poll();

  const alerts = (await plumbline.changes()).filter(({ summary }) => summary.includes('was blocked'));
  expect(byName(alerts)).toEqual({
    ssh: expect.objectContaining({
      severity: 'high',
      review: null,
      summary: expect.stringContaining(pull(1)),
    }),
    sandbox: expect.objectContaining({ severity: 'high', summary: expect.stringContaining(pull(3)) }),
  });
});

it('confirms a new project with a random id, and stores no secret of the plan', async () => {
  const plumbline = await polled(plannedCloud());
  const { record, approve, stored } = gateOf(plumbline);
  const member = 'user:hidden-person@example.com';
  const header = { request_headers_to_adds: [{ header_name: 'x-key', header_value: 'hidden-header' }] };
  const anyone = { versioned_expr: 'SRC_IPS_V1', config: [{ src_ip_ranges: ['*'] }] };
  const rules = [{ priority: 2147483647, action: 'allow', match: [anyone], header_action: [header] }];
  const secretPlan = planOf(
    grant('hidden', 'app', 'roles/editor', member, { after_sensitive: { member: true } }),
    create('google_compute_security_policy.edge', { project: 'app', name: 'edge', rule: rules }),
  );
  const secretive = await record(secretPlan, 2);
  expect((await stored(secretive)).expected).toHaveLength(2);
  const rows = JSON.stringify(await plumbline.db.$queryRaw`SELECT r::text FROM "Review" r`);
  expect(rows).not.toMatch(/hidden-person|hidden-header/);
  // Nor a digest, against which a guess could be checked.
  const { forecast, awaits } = await plumbline.db.review.findFirst();
  expect(JSON.stringify([{ ...forecast, sealed: undefined }, awaits])).not.toMatch(/[0-9a-f]{16}/);
  const withOtherKey = {
    ...plumbline.context,
    settings: { ...plumbline.settings, secretKey: 'k'.repeat(32) },
  };
  const [again, elsewhere] = await Promise.all(
    [plumbline.context, withOtherKey].map((context) => reviewOf({ context }, secretPlan)),
  );
  expect(again.blockers[0].id).toBe(secretive.blockers[0].id);
  expect(elsewhere.blockers[0].id).not.toBe(secretive.blockers[0].id);

  const unknownProject = { after_unknown: { project: true } };
  const expressions = { project: { references: ['google_project.new.project_id', 'google_project.new'] } };
  const review = await record({
    ...planOf(
      create(
        'google_project.new',
        { name: 'Reports', folder_id: '2' },
        { after_unknown: { project_id: true } },
      ),
      grant('ana', undefined, 'roles/editor', 'user:ana@example.com', unknownProject),
    ),
    configuration: {
      root_module: {
        resources: [
          {
            address: 'google_project.new',
            mode: 'managed',
            type: 'google_project',
            name: 'new',
            expressions: { project_id: { references: ['random_id.suffix.hex'] } },
          },
          {
            address: 'google_project_iam_member.ana',
            mode: 'managed',
            type: 'google_project_iam_member',
            name: 'ana',
            expressions,
          },
        ],
      },
    },
  });
  await approve(review);
  const policy = { bindings: [{ role: 'roles/editor', members: ['user:ana@example.com'] }] };
  addProject(plumbline.cloud, 'by-hand', { parent: 'folders/2', apis: apis('logging'), policy });
  addProject(plumbline.cloud, 'reports-1f', {
    parent: 'folders/2',
    displayName: 'Reports',
    apis: apis('logging'),
    policy,
  });
  await plumbline.poll();

  expect((await stored(review)).outcome).toBe('applied');
  expect(byName(await plumbline.changes())).toMatchObject({
    'reports-1f': { review: { id: review.id } },
    'by-hand': { review: null },
  });
  const findings = await plumbline.findings({ check: 'iam.basic-role' });
  expect(Object.fromEntries(findings.map(({ project, approval }) => [project, approval?.reason]))).toEqual({
    'reports-1f': 'It is meant',
    'by-hand': undefined,
  });

  findProject(plumbline.cloud, 'app').policy.bindings.push({ role: 'roles/editor', members: [member] });
  await plumbline.poll();
  expect((await stored(secretive)).outcome).toBe('partly-applied');
  expect(
    (await plumbline.db.review.findUnique({ where: { id: secretive.id } })).forecast.sealed,
  ).toBeDefined();
});

describeWithShared('the plans that Terraform wrote', () => {
  const planIn = (name) => sharedJson(`plans/${name}/plan.json`);

  it('are each confirmed by the writes that the provider then sent', async () => {
    const plumbline = await polled(planWorld(), worldScope);
    const { record, stored } = gateOf(plumbline);
    const names = Object.entries(sharedJson('plans/expected.json'))
      .filter(
        ([name, { googleRefuses }]) => !googleRefuses && existsSync(sharedPath(`plans/${name}/writes.json`)),
      )
      .map(([name]) => name);
    const reviews = [];
    for (const [index, name] of names.entries()) reviews.push(await record(planIn(name), index));
    // Each case starts from the same world, so only one review may await a poll.
    const awaitOnly = (id) => plumbline.db.$executeRaw`
      UPDATE "Review" SET outcome = 'pending', "expiresAt" = now() + CASE id WHEN ${id} THEN interval '1 day' ELSE interval '-1 day' END`;

    for (const [index, name] of names.entries()) {
      await awaitOnly('');
      Object.assign(plumbline.cloud, planWorld());
      await plumbline.poll();
      await awaitOnly(reviews[index].id);
      for (const write of sharedJson(`plans/${name}/writes.json`)) sendWrite(plumbline.cloud, write);
      const { id } = await plumbline.poll();
      const { outcome, expected } = await stored(reviews[index]);
      expect
        .soft(outcome, `${name} ${JSON.stringify(expected)}`)
        .toBe(expected.length ? 'applied' : 'pending');
      const unreviewed = await plumbline.changes({ poll: id, unreviewed: 'true' });
      // What a review could not decide, it has not foretold.
      expect.soft(unreviewed, name).toHaveLength(reviews[index].undecided.length);
    }
  });

  it('are confirmed by an import too', async () => {
    const plumbline = await startPlumbline(createCloud(), { PLUMBLINE_SCOPES: '' });
    const { record, stored } = gateOf(plumbline);
    const [resources, policies] = ['resources', 'iam-policies'].map((name) =>
      readFileSync(sharedPath(`plans/${name}.jsonl`), 'utf8'),
    );
    await importInto(plumbline, resources, policies);
    const review = await record(planOf(grant('new', 'shop-dev', 'roles/browser', 'user:new@example.com')));

    const assets = policies
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const { number } = await plumbline.project('shop-dev');
    const asset = assets.find(({ name }) => name.endsWith(`/projects/${number}`));
    (asset.iam_policy ?? asset.iamPolicy).bindings.push({
      role: 'roles/browser',
      members: ['user:new@example.com'],
    });
    await importInto(plumbline, resources, assets.map((each) => JSON.stringify(each)).join('\n'));

    expect((await stored(review)).outcome).toBe('applied');
    expect(await plumbline.changes()).toMatchObject([{ review: { id: review.id } }]);
  });
});
