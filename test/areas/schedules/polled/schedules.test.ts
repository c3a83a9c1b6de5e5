import { describe, expect, it } from 'vitest';
import { querySchedules } from '@/lib/areas/schedules/queries';
import { grant } from '@/lib/simulator/model/activity';
import { errors } from '@/lib/simulator/model/errors';
import { instance, instanceSchedule, link } from '@/lib/simulator/model/resources';
import { smallCloud } from '@/test/support/cloud';
import { advance, polled } from '@/test/support/plumbline';

const custom = 'projects/app/roles/scheduler';

async function judged(arrange) {
  const world = smallCloud();
  const { cloud, app } = world;
  cloud.roles[custom] = cloud.roles['roles/compute.serviceAgent'];
  app.resourcePolicies = [
    instanceSchedule('app', 'nightly', '0 7 * * *', '0 19 * * *'),
    { name: 'snapshots', snapshotSchedulePolicy: {} },
  ];
  app.instances.push(
    instance(
      'app',
      'timed',
      { ip: '10.0.0.3' },
      { resourcePolicies: [link('app', 'regions/europe-west1/resourcePolicies/nightly')] },
    ),
  );
  const agent = `serviceAccount:service-${app.number}@compute-system.iam.gserviceaccount.com`;
  arrange({ ...world, agent, give: (role, node = app) => grant(role, agent)(node.policy) });
  const plumbline = await polled(cloud);
  const { items } = await querySchedules(plumbline.context, { limit: 10 });
  return {
    plumbline,
    rows: items,
    findings: (await plumbline.findings()).filter(({ check }) => check.startsWith('schedule')),
  };
}

describe('a scheduled VM', () => {
  it.each([
    ['the default role', ({ give }) => give('roles/compute.serviceAgent')],
    ['a custom role', ({ give }) => give(custom)],
    [
      'a role that may be read but not listed',
      ({ cloud, give }) => (give(custom), cloud.faults.push({ match: /roles\?/, outcome: errors.denied() })),
    ],
    ['a folder', ({ give, folder }) => give(custom, folder)],
    ['the VM itself', ({ app, agent }) => grant(custom, agent)((app.instancePolicies.timed = {}))],
  ])('is healthy through %s', async (_, arrange) => {
    const { rows, findings, plumbline } = await judged(arrange);
    expect([rows, findings]).toMatchObject([[{ state: 'healthy' }], []]);
    expect(plumbline.calls.filter(({ route }) => route === 'compute.instances.getIamPolicy')).toMatchObject([
      { path: expect.stringContaining('/timed/') },
    ]);
  });

  it.each([
    [
      "only the VM's own account holds the role",
      ({ app }) => grant(custom, 'serviceAccount:vm@app.iam.gserviceaccount.com')(app.policy),
    ],
    [
      'groups hold only a basic role, and one without the permissions',
      ({ cloud, app }) => {
        cloud.roles['roles/browser'] = [];
        for (const role of ['roles/owner', 'roles/browser']) grant(role, 'group:ops@example.com')(app.policy);
      },
    ],
    ['the agent was deleted', ({ app, agent }) => grant(custom, `deleted:${agent}?uid=1`)(app.policy)],
    [
      'the live default role lacks start',
      ({ cloud, give }) => (
        give('roles/compute.serviceAgent'),
        (cloud.roles['roles/compute.serviceAgent'] = ['compute.instances.stop'])
      ),
    ],
  ])('cannot run when %s', async (_, arrange) => {
    const { findings } = await judged(arrange);
    expect(findings).toMatchObject([
      { check: 'schedule.missing-permission', resource: 'projects/app/zones/europe-west1-b/instances/timed' },
    ]);
    expect(JSON.stringify(findings[0].fix)).toMatch(
      /only project-level.*fails silently.*google_compute_resource_policy_attachment.*depends_on/,
    );
  });

  it.each([
    [
      /definition of .* was not read/,
      ({ cloud, give }) => (
        give(custom),
        cloud.faults.push({ match: /projects\/app\/roles/, outcome: errors.denied() })
      ),
    ],
    [
      /granted to group:ops@example.com/,
      ({ folder }) => grant(custom, 'group:ops@example.com')(folder.policy),
    ],
    [
      /under a condition/,
      ({ app, agent }) =>
        (app.policy.bindings = [{ role: custom, members: [agent], condition: { expression: 'false' } }]),
    ],
    [
      /folders\/2 could not be read/,
      ({ cloud }) => cloud.faults.push({ match: /folders\/2:/, outcome: errors.denied() }),
    ],
  ])('is unknown, saying %s', async (reason, arrange) => {
    const { rows, findings } = await judged(arrange);
    expect([rows, findings]).toMatchObject([
      [{ state: 'unknown', reasons: [expect.stringMatching(reason)] }],
      [],
    ]);
  });

  it.each([
    [true, /^Drop the admin role/],
    [false, /^Grant a custom role/],
  ])('has an excess grant mended by what the default role (held: %s) can do', async (held, summary) => {
    const { findings } = await judged(({ give }) =>
      ['roles/compute.instanceAdmin.v1', ...(held ? ['roles/compute.serviceAgent'] : [])].forEach((role) =>
        give(role),
      ),
    );
    expect(findings).toMatchObject([
      {
        check: 'schedule.excess-grant',
        resource: 'projects/app',
        fix: { summary: expect.stringMatching(summary) },
      },
    ]);
  });
});

describe('a schedule', () => {
  it.each([
    ['healthy', ['roles/compute.serviceAgent']],
    ['missing', []],
  ])('that was %s is expired once its time has passed, with no change to show it', async (state, roles) => {
    const { plumbline, rows } = await judged(({ app, give }) => {
      app.resourcePolicies[0].instanceSchedulePolicy.expirationTime = new Date(
        Date.now() + 60_000,
      ).toISOString();
      roles.forEach((role) => give(role));
    });
    expect(rows).toMatchObject([{ state }]);
    advance(plumbline.cloud, 120_000);
    await plumbline.poll();
    expect((await querySchedules(plumbline.context, { limit: 10, state: 'expired' })).items).toMatchObject([
      { reasons: [expect.stringContaining('expired on')] },
    ]);
    expect([
      await plumbline.findings({ check: 'schedule.missing-permission' }),
      await plumbline.changes(),
    ]).toEqual([[], []]);
  });

  it('that Google calls invalid is not said to run', async () => {
    const { rows } = await judged(({ app, give }) => {
      app.resourcePolicies[0].status = 'INVALID';
      give('roles/compute.serviceAgent');
    });
    expect(rows).toMatchObject([{ state: 'unknown', reasons: ['Google reports the schedule as invalid'] }]);
  });

  it('drops a conditional admin role by its own condition', async () => {
    const condition = { title: 'Nights', expression: 'request.time.getHours() > 18' };
    const { findings } = await judged(({ app, agent, give }) => {
      app.policy.bindings = [{ role: 'roles/compute.instanceAdmin.v1', members: [agent], condition }];
      give('roles/compute.serviceAgent');
    });
    expect(findings[0].fix.steps.at(-1).code).toMatch(
      /remove-iam-policy-binding app .*--condition=.*title=Nights/,
    );
  });

  it('of twelve VMs is granted on every one before the admin role is dropped', async () => {
    const { findings } = await judged(({ app, give }) => {
      app.instances = Array.from({ length: 12 }, (_, n) => ({ ...app.instances[1], name: `timed-${n}` }));
      give('roles/compute.instanceAdmin.v1');
    });
    const code = findings[0].fix.steps.map((step) => step.code).join();
    expect(new Set(code.match(/instances add-iam-policy-binding \S+/g)).size).toBe(12);
    expect(new Set(code.match(/"google_compute_instance_iam_member" \S+/g)).size).toBe(12);
  });
});
