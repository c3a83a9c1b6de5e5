import { describe, expect, it } from 'vitest';
import { planAsMarkdown } from '@/lib/plans/text/markdown';
import { findProject } from '@/lib/simulator/model/cloud';
import { armorRule, backendService, firewall, securityPolicy, tcp } from '@/lib/simulator/model/resources';
import { reviewerOfCloud } from '@/test/support/memory-live';
import { plannedCloud, rule, vm } from '@/test/support/planned-cloud';
import { create, destroy, planOf, replace, titlesOf, unchanged, update } from '@/test/support/plans';

const reviewPlan = await reviewerOfCloud(plannedCloud());
const review = (...changes) => reviewPlan(planOf(...changes));
const open = (...ports) =>
  rule('open', { source_ranges: ['0.0.0.0/0'], allow: [{ protocol: 'tcp', ports }] });

it("passes a rule for the health check ranges of Google's own module, and not for the range beside them", async () => {
  const from = (...source_ranges) => create('google_compute_firewall.f', { ...open('8081'), source_ranges });
  expect((await review(from('130.211.0.0/22', '35.191.0.0/16', '34.124.104.0/22'))).verdict).toBe('pass');
  expect((await review(from('34.124.112.0/22'))).verdict).toBe('block');
});

describe('a blocker', () => {
  it('is one for a harm that is both a finding and a change, and a mute covers both', async () => {
    const plan = planOf(create('google_compute_firewall.f', open('22')));
    expect((await reviewPlan(plan)).blockers).toMatchObject([
      { type: 'finding', addresses: ['google_compute_firewall.f'] },
    ]);
    const muted = await reviewerOfCloud(plannedCloud(), {
      isMuted: ({ check }) => check === 'firewall.open-to-internet',
    });
    expect(await muted(plan)).toMatchObject({
      verdict: 'pass',
      muted: [{ check: 'firewall.open-to-internet' }],
    });
  });

  it('keeps its id while the harm stays, and not once that is wider', async () => {
    const idOf = async (...changes) => (await review(...changes)).blockers[0].id;
    const id = await idOf(create('google_compute_firewall.f', open('22')));
    expect(await idOf(create('google_compute_firewall.g', { ...open('22'), description: 'For now' }))).toBe(
      id,
    );
    expect(await idOf(create('google_compute_firewall.f', open('22', '3389')))).not.toBe(id);
    expect(await idOf(create('google_compute_firewall.f', open('22', '8000-9000')))).not.toBe(id);
  });

  it('names the VM to which an open finding spreads', async () => {
    const cloud = plannedCloud();
    findProject(cloud, 'host').firewalls.push(
      firewall('host', 'ssh', { sourceRanges: ['0.0.0.0/0'], allowed: tcp(22), targetTags: ['web'] }),
    );
    const result = await (
      await reviewerOfCloud(cloud)
    )(planOf(create('google_compute_instance.second', vm('second'))));
    expect(titlesOf(result)).toEqual([expect.stringContaining('the plan adds second in app')]);
  });

  it('names every place where one edit would close several findings', async () => {
    const grant = (project) =>
      create(`google_project_iam_member.${project}`, { project, role: 'roles/viewer', member: 'allUsers' });
    const [blocker, ...rest] = (await review(grant('app'), grant('host'))).blockers;
    const told = blocker.points.join('\n');
    expect([rest, told.match(/allUsers holds roles\/viewer on \S+/g).length]).toEqual([[], 2]);
  });

  it('is one for the rules that one tag on a cluster would mend, and none of them is called lesser', async () => {
    const aimed = (name, port) =>
      create(
        `google_compute_firewall.${name}`,
        rule(name, {
          source_ranges: ['192.168.9.0/24'],
          target_tags: ['gke-pay'],
          allow: [{ protocol: 'tcp', ports: [port] }],
        }),
      );
    const result = await review(aimed('hooks', '9443'), aimed('metrics', '9090'));
    expect(result.blockers).toMatchObject([
      { points: [expect.any(String), expect.any(String)], findings: 2 },
    ]);
    expect(planAsMarkdown(result)).not.toContain('block nothing');
    expect(result.blockers[0].id).not.toBe((await review(aimed('hooks', '9443'))).blockers[0].id);
  });

  it('is given where a whole workload identity pool may act as an account, unless its providers narrow it', async () => {
    const granted = (who) =>
      create('google_service_account_iam_member.ci', {
        service_account_id: 'projects/app/serviceAccounts/ci@app.iam.gserviceaccount.com',
        role: 'roles/iam.workloadIdentityUser',
        member: `principalSet://iam.googleapis.com/projects/420000000002/locations/global/workloadIdentityPools/github/${who}`,
      });
    const provider = (attribute_condition) =>
      create('google_iam_workload_identity_pool_provider.p', {
        workload_identity_pool_id: 'github',
        attribute_condition,
      });
    const cloud = plannedCloud();
    findProject(cloud, 'app').iamPolicies = {
      'buckets/any': { bindings: [{ role: 'roles/browser', members: ['user:ana@example.com'] }] },
    };
    const reviewer = await reviewerOfCloud(cloud);
    const verdictOf = async (...changes) => (await reviewer(planOf(...changes))).verdict;
    expect([await verdictOf(granted('*')), await verdictOf(granted('*'), provider(null))]).toEqual([
      'block',
      'block',
    ]);
    expect(await verdictOf(granted('attribute.repository/acme/infra'))).toBe('pass');
    expect(await verdictOf(granted('*'), provider('assertion.repository_owner == "acme"'))).toBe('pass');
  });

  it('is given for a Cloud Armor policy that cannot be judged, and its requests are not called safe', async () => {
    const result = await review(
      create('google_compute_security_policy.p', { project: 'elsewhere', name: 'p' }),
    );
    expect(result).toMatchObject({
      blockers: [{ type: 'undecided' }],
      armor: { verdict: expect.stringContaining('could not be judged') },
    });
  });

  it('names the argument of a rule that Plumbline does not know', async () => {
    const result = await review(create('google_compute_firewall.f', { ...open('22'), source_zones: ['a'] }));
    expect(result.undecided).toMatchObject([
      { reason: expect.stringMatching(/does not know the field source.?zones/i) },
    ]);
  });

  it('is given for a grant on a type that is not read', async () => {
    const grant = (member) =>
      create('google_cloud_tasks_queue_iam_member.m', {
        project: 'app',
        name: 'jobs',
        role: 'roles/cloudtasks.enqueuer',
        member,
      });
    expect(titlesOf(await review(grant('allUsers')))).toEqual([
      expect.stringMatching(/cloud tasks queue jobs.*allUsers/),
    ]);
    expect(titlesOf(await review(grant('group:pay@example.com')))).toEqual([]);
  });

  it('opens the comment, with what to do, and the rest is folded away', async () => {
    const comment = planAsMarkdown(await review(create('google_compute_firewall.f["a=>b"]', open('22'))));
    expect(comment).toMatch(
      /^### Risky[^]*`google_compute_firewall.f\["a=>b"\]`[^]*What to do[^]*<details>[^]*Changes[^]*<\/details>/,
    );
  });
});

describe('plan.conflict', () => {
  const role = { project: 'app', role: 'roles/browser' };
  const [ana, bo] = ['user:ana@example.com', 'user:bo@example.com'];
  const binding = (name, ...members) => create(`google_project_iam_binding.${name}`, { ...role, members });
  const member = (name, who) => create(`google_project_iam_member.${name}`, { ...role, member: who });
  const viewer = { project: 'app', role: 'roles/viewer', member: ana };
  const conflicts = async (...changes) =>
    (await review(...changes)).blockers.filter(({ checks }) => checks.includes('plan.conflict'));

  it.each([
    [
      'two bindings of one role',
      [binding('a', ana), binding('b', bo)],
      /fight over roles\/browser on projects\/app/,
    ],
    [
      'a binding beside a member that it lacks',
      [binding('a', ana), member('b', bo)],
      /fight over roles\/browser for user:bo/,
    ],
    [
      'a destroy of what an unchanged resource declares',
      [
        destroy('google_project_iam_member.a', viewer),
        unchanged('google_project_iam_member.b', { ...viewer, member: 'user:Ana@example.com' }),
      ],
      /still declares/,
    ],
    [
      'two rules of one name',
      [create('google_compute_firewall.a', open('80')), create('google_compute_firewall.b', open('80'))],
      /fight over/,
    ],
  ])('names %s', async (_, changes, title) => {
    expect(await conflicts(...changes)).toMatchObject([{ title: expect.stringMatching(title) }]);
  });

  describe('between a VM and a grant on it', () => {
    const machine = vm('nightly');
    const login = {
      project: 'app',
      zone: machine.zone,
      instance_name: 'nightly',
      role: 'roles/compute.osLogin',
      member: ana,
    };
    const [address, granting] = ['google_compute_instance.i', 'google_compute_instance_iam_member.m'];

    it.each([
      ['both are new', [create(address, machine), create(granting, login)]],
      ['the grant is new', [unchanged(address, machine), create(granting, login)]],
      ['the grant goes', [unchanged(address, machine), destroy(granting, login)]],
      ['both are replaced', [replace(address, machine), replace(granting, login)]],
    ])('is none where %s', async (_, changes) => expect(await conflicts(...changes)).toEqual([]));

    it('is named where the VM alone is replaced, and so loses the grant', async () => {
      expect(await conflicts(replace(address, machine), unchanged(granting, login))).toMatchObject([
        {
          title: expect.stringContaining(`takes away roles/compute.osLogin for ${ana}`),
          fix: { summary: expect.stringContaining('replace_triggered_by') },
        },
      ]);
    });
  });

  it('gives the moved block for a rename', async () => {
    const [{ fix }] = await conflicts(
      destroy('google_project_iam_member.a', viewer),
      create('module.m.google_project_iam_member.b["x"]', viewer),
    );
    expect(fix.steps[0].code).toBe(
      'moved {\n  from = google_project_iam_member.a\n  to   = module.m.google_project_iam_member.b["x"]\n}',
    );
  });

  const api = { project: 'app', service: 'compute.googleapis.com' };
  it.each([
    ['a member that its binding holds too', [binding('a', ana, bo), member('b', bo)]],
    ['two members', [member('a', ana), member('b', bo)]],
    [
      'a renamed API that stays on',
      [destroy('google_project_service.a', api), create('google_project_service.b', api)],
    ],
  ])('passes %s', async (_, changes) => {
    expect(titlesOf(await review(...changes))).toEqual([]);
  });
});

describe('Cloud Armor', () => {
  const wire = (priority, action, src_ip_ranges, more) => ({
    priority,
    action,
    match: [{ versioned_expr: 'SRC_IPS_V1', config: [{ src_ip_ranges }] }],
    ...more,
  });
  const policy = (name, ...rules) => ({
    project: 'app',
    name,
    type: 'CLOUD_ARMOR',
    rule: [...rules, wire(2147483647, 'allow', ['*'])],
  });
  const range = ['203.0.113.0/24'];
  async function guarded(...liveRules) {
    const cloud = plannedCloud();
    Object.assign(findProject(cloud, 'app'), {
      securityPolicies: [securityPolicy('edge', [...liveRules, armorRule(100, 'deny(403)', range)])],
      backendServices: [backendService('app', 'web', 'edge')],
    });
    const reviewer = await reviewerOfCloud(cloud);
    return (...changes) => reviewer(planOf(...changes));
  }
  const live = policy('edge', wire(100, 'deny(403)', range));
  const edited = (...rules) => update('google_compute_security_policy.p', live, policy('edge', ...rules));

  it('blocks only for what a live backend would notice', async () => {
    const reviewer = await guarded();
    expect(
      titlesOf(
        await reviewer(
          create('google_compute_security_policy.n', policy('spare', wire(1, 'deny(403)', ['*']))),
        ),
      ),
    ).toEqual([]);
    expect(
      titlesOf(
        await reviewer(edited(wire(50, 'deny(403)', ['198.51.100.0/24'], { preview: true }), live.rule[0])),
      ),
    ).toEqual([]);
    expect(titlesOf(await reviewer(edited(wire(200, 'deny(403)', range))))).toEqual([]);
    expect(titlesOf(await reviewer(edited()))).toEqual([
      expect.stringContaining('edge treats requests to web differently'),
    ]);
  });

  it('blocks once for a policy that denies everything, whether its backend is live or new', async () => {
    const reviewer = await guarded();
    const shut = create('google_compute_security_policy.n', policy('shut', wire(1, 'deny(403)', ['*'])));
    const backend = (name, security_policy) => ({ project: 'app', name, protocol: 'HTTPS', security_policy });
    for (const change of [
      create('google_compute_backend_service.b', backend('next', 'shut')),
      update('google_compute_backend_service.b', backend('web', 'edge'), { security_policy: 'shut' }),
    ])
      expect(titlesOf(await reviewer(shut, change))).toEqual([
        expect.stringContaining('shut denies every request'),
      ]);
  });

  const withMute = async (mute, fields) => {
    const cloud = plannedCloud();
    Object.assign(findProject(cloud, 'app'), {
      securityPolicies: [securityPolicy('edge', [armorRule(100, 'deny(403)', range)])],
      backendServices: [{ ...backendService('app', 'web', 'edge'), ...fields }],
    });
    const reviewer = await reviewerOfCloud(cloud, { isMuted: ({ check }) => check === mute });
    return (...changes) => reviewer(planOf(...changes));
  };
  const web = { project: 'app', name: 'web', protocol: 'HTTPS', load_balancing_scheme: 'EXTERNAL_MANAGED' };
  const attached = (from, to) =>
    update('google_compute_backend_service.b', { ...web, security_policy: from }, { security_policy: to });
  const shadowed = [wire(10, 'deny(403)', ['192.0.2.0/24']), wire(20, 'allow', ['192.0.2.7/32'])];

  it('lets no muted finding of another harm stand in for a real change', async () => {
    const unlogged = await withMute('armor.unlogged-backend', { securityPolicy: undefined, logConfig: {} });
    expect(await unlogged(attached(null, 'edge'))).toMatchObject({
      verdict: 'block',
      muted: [{ check: 'armor.unlogged-backend' }],
    });
    expect(await (await withMute('armor.shadowed-rule'))(edited(...shadowed))).toMatchObject({
      verdict: 'block',
      muted: [{ check: 'armor.shadowed-rule' }],
    });
  });

  it('lets a muted finding of the same harm stand in for it', async () => {
    const shut = edited(wire(1, 'deny(403)', ['*']));
    expect(titlesOf(await (await withMute('armor.deny-all'))(shut))).toEqual([]);
    expect(titlesOf(await (await withMute('armor.unprotected-backend'))(attached('edge', null)))).toEqual([]);
  });

  it('gives one blocker, with another id, when a deny rule goes beside a shadowed one', async () => {
    const reviewer = await guarded();
    const { blockers } = await reviewer(edited(...shadowed, live.rule[0]));
    expect((await reviewer(edited(...shadowed))).blockers).toMatchObject([
      { id: expect.not.stringMatching(blockers[0].id) },
    ]);
  });

  it('sees a real change where the project is given by its number', async () => {
    const change = update(
      'google_compute_security_policy.p',
      { ...live, project: '420000000002' },
      { rule: policy('edge').rule },
    );
    expect(await (await guarded())(change)).toMatchObject({
      verdict: 'block',
      armor: { realChange: true, verdict: '1 real change to Cloud Armor.' },
    });
  });

  it('passes an edge policy that takes the place of its twin', async () => {
    const cloud = plannedCloud();
    const twin = (name) => ({
      ...securityPolicy(name, [armorRule(1, 'deny(403)', range)]),
      type: 'CLOUD_ARMOR_EDGE',
    });
    Object.assign(findProject(cloud, 'app'), {
      securityPolicies: [twin('old'), twin('new')],
      backendServices: [
        { ...backendService('app', 'web'), edgeSecurityPolicy: 'projects/app/global/securityPolicies/old' },
      ],
    });
    const swap = update(
      'google_compute_backend_service.b',
      { ...web, edge_security_policy: 'old' },
      { edge_security_policy: 'new' },
    );
    expect(await (await reviewerOfCloud(cloud))(planOf(swap))).toMatchObject({
      verdict: 'pass',
      changes: [{ kind: 'backend' }],
    });
  });

  it('takes its verdict from live, which may have a rule that the plan does not know', async () => {
    const reviewer = await guarded(armorRule(50, 'allow', ['203.0.113.7/32']));
    expect(await reviewer(edited(wire(10, 'deny(403)', range)))).toMatchObject({
      verdict: 'block',
      armor: { realChange: true },
    });
  });
});
