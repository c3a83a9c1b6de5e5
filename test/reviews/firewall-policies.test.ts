import { describe, expect, it } from 'vitest';
import { excerptOf } from '@/lib/plans/excerpt/excerpt';
import { addContainer, addProject, apis, createCloud } from '@/lib/simulator/model/cloud';
import { firewall, instance, policyRule, region, tcp } from '@/lib/simulator/model/resources';
import {
  create,
  destroy,
  foretold,
  observed,
  planOf,
  reviewOf,
  update,
  reviewStored,
} from '@/test/support/plans';
import { polled } from '@/test/support/plumbline';
import { fixture } from '@/test/support/terraform';

const anywhere = { srcIpRanges: ['0.0.0.0/0'] };
const office = { srcIpRanges: ['198.51.100.0/24'] };

/** app and shop lie in folders/2, and lab beside it. */
function world() {
  const cloud = createCloud();
  const organization = addContainer(cloud, 'organizations/1');
  const folder = addContainer(cloud, 'folders/2', { parent: organization.name });
  const [app] = ['app', 'shop', 'lab'].map((id) =>
    addProject(cloud, id, {
      parent: id === 'lab' ? organization.name : folder.name,
      apis: apis('compute'),
      firewalls: [firewall(id, 'web', { sourceRanges: ['10.0.0.0/8'], allowed: tcp(80) })],
      instances: [instance(id, 'vm', { ip: '10.0.0.3' })],
    }),
  );
  return { cloud, organization, folder, app };
}

const rule = (firewall_policy, priority, action, match, port) => ({
  ...{ firewall_policy, priority, action, direction: 'INGRESS' },
  match: [{ ...match, layer4_configs: [{ ip_protocol: 'tcp', ports: [port] }] }],
});
const fromAnywhere = { src_ip_ranges: ['0.0.0.0/0'] };
const fromOffice = { src_ip_ranges: ['198.51.100.0/24'] };

/** Reviews a plan, makes its edit in the cloud, and holds the review against what a poll then finds. */
async function expectForetold(plumbline, plan, apply) {
  const [before, review] = [await plumbline.findings(), await reviewOf(plumbline, plan)];
  apply();
  await plumbline.poll();
  expect(review.undecided).toEqual([]);
  expect(JSON.stringify(foretold(review)).replace(/\(team\)/g, '77')).toEqual(
    JSON.stringify(observed(before, await plumbline.findings())),
  );
  return review;
}

describe('firewall policies in a plan', () => {
  it('foretells what new hierarchical, global and regional policies open, as Terraform wrote them', async () => {
    const { cloud, folder, app } = world();
    const plumbline = await polled(cloud);
    const plan = fixture('firewall-policies/plan');
    const at = new Date();
    const sent = JSON.parse(JSON.stringify(excerptOf(plan)));
    expect(await reviewStored(plumbline.context, sent, at)).toEqual(await reviewOf(plumbline, plan, at));

    const review = await expectForetold(plumbline, plan, () => {
      const database = policyRule(10, 'allow', anywhere, 'tcp', '5432');
      folder.firewallPolicy = { name: '77', shortName: 'team', rules: [database] };
      const edge = [
        policyRule(1, 'deny', { srcIpRanges: ['10.1.0.0/16'] }, 'tcp', '22'),
        policyRule(2, 'allow', { srcSecureTags: [{ name: 'tagValues/5' }] }, 'udp'),
      ];
      const local = [policyRule(5, 'allow', anywhere, 'tcp', '3389')];
      app.firewallPolicies = [
        { name: 'edge', type: 'NETWORK', rules: edge },
        { name: 'local', type: 'NETWORK_REGIONAL', region, rules: local },
      ];
    });
    expect(review.risky).toBe(true);
    expect(review.opens.map(({ check, project }) => [check, project])).toEqual([
      ['firewall.open-to-internet', 'app'],
      ['firewall.open-to-internet', null],
    ]);
  });

  it("takes an edit of a folder's rule for one change and one finding, and a respelling for none", async () => {
    const { cloud, folder } = world();
    const partners = policyRule(5, 'allow', { srcAddressGroups: ['partners'] }, 'tcp', '22');
    const rules = [partners, policyRule(10, 'allow', office, 'tcp', '22')];
    folder.firewallPolicy = { name: '77', shortName: 'team', rules };
    const plumbline = await polled(cloud);
    const [address, ssh] = [
      'google_compute_firewall_policy_rule.ssh',
      rule('77', 10, 'allow', fromOffice, '22'),
    ];

    const halves = { src_ip_ranges: ['198.51.100.128/25', '198.51.100.0/25'] };
    const respelled = rule('locations/global/firewallPolicies/77', 10, 'allow', halves, '22-22');
    expect(await reviewOf(plumbline, planOf(update(address, ssh, respelled)))).toMatchObject({
      risky: false,
      changes: [],
    });

    // The rule for the address group could not be judged before either. It counts only against its own edit.
    const group = rule('77', 5, 'allow', { src_address_groups: ['partners'] }, '22');
    const widened = rule('77', 5, 'allow', { src_address_groups: ['partners'] }, '22-3389');
    expect((await reviewOf(plumbline, planOf(update(address, group, widened)))).undecided).toHaveLength(1);
    const opened = await expectForetold(
      plumbline,
      planOf(update(address, ssh, rule('77', 10, 'allow', fromAnywhere, '22'))),
      () => (rules[1] = policyRule(10, 'allow', anywhere, 'tcp', '22')),
    );
    expect(opened).toMatchObject({
      opens: [{ resource: 'locations/global/firewallPolicies/77/rules/10', addresses: [address] }],
      notReviewed: [
        { reason: expect.stringContaining('firewall.shadowed cannot be judged for team rule 10') },
      ],
      changes: [{ project: null, summary: expect.stringContaining('(and in 1 other place)') }],
    });

    const detach = { firewall_policy: '77', attachment_target: folder.name };
    const detached = await expectForetold(
      plumbline,
      planOf(destroy('google_compute_firewall_policy_association.team', detach)),
      () => delete folder.firewallPolicy,
    );
    expect(detached.closes).toHaveLength(1);
  });

  it("blocks once, with the hits, where a folder's allow rule that carries traffic is deleted", async () => {
    const { cloud, folder } = world();
    const logged = (priority, port) => ({
      ...policyRule(priority, 'allow', office, 'tcp', port),
      enableLogging: true,
    });
    folder.firewallPolicy = {
      name: '77',
      shortName: 'team',
      rules: [logged(10, '8443'), logged(20, '9443')],
    };
    for (const [index, project] of cloud.projects.slice(0, 2).entries()) {
      project.apis.push(...apis('monitoring'));
      project.hits.push({
        rule: '77',
        priority: 10,
        count: 300 + index,
        at: new Date(Date.now() - 3_600_000),
      });
    }
    const plumbline = await polled(cloud);
    const without = (priority, port) =>
      reviewOf(
        plumbline,
        planOf(
          destroy('google_compute_firewall_policy_rule.r', rule('77', priority, 'allow', fromOffice, port)),
        ),
      );
    expect((await without(10, '8443')).blockers).toMatchObject([
      {
        title: expect.stringMatching(/no longer allowed.*300 hits.*301 hits/),
        projects: ['app', 'shop'],
        project: null,
      },
    ]);
    expect((await without(20, '9443')).blockers).toEqual([]);
  });

  it("puts a new policy after the organization's and before a folder's", async () => {
    const { cloud, organization, folder } = world();
    const closed = { name: '66', shortName: 'closed', rules: [policyRule(1, 'deny', anywhere, 'tcp', '22')] };
    const planned = (attachment_target) =>
      planOf(
        create('google_compute_firewall_policy.p', { name: '77', short_name: 'open' }),
        create('google_compute_firewall_policy_rule.r', rule('77', 1, 'allow', fromAnywhere, '22')),
        create('google_compute_firewall_policy_association.a', { firewall_policy: '77', attachment_target }),
      );
    const open = { name: '77', shortName: 'open', rules: [policyRule(1, 'allow', anywhere, 'tcp', '22')] };
    const checksOf = ({ opens }) => opens.map(({ check }) => check);

    organization.firewallPolicy = closed;
    const plumbline = await polled(cloud);
    const beneath = await expectForetold(
      plumbline,
      planned(folder.name),
      () => (folder.firewallPolicy = open),
    );
    expect(checksOf(beneath)).toEqual(['firewall.shadowed']);

    [organization.firewallPolicy, folder.firewallPolicy] = [undefined, closed];
    await plumbline.poll();
    const above = await expectForetold(
      plumbline,
      planned(organization.name),
      () => (organization.firewallPolicy = open),
    );
    expect(checksOf(above)).toContain('firewall.open-to-internet');
  });

  it('passes no rule or association of a policy that it has not seen', async () => {
    const plumbline = await polled(world().cloud);
    const review = await reviewOf(
      plumbline,
      planOf(
        create('google_compute_firewall_policy_rule.r', rule('88', 1, 'allow', fromAnywhere, '22')),
        create('google_compute_firewall_policy_association.a', {
          firewall_policy: '99',
          attachment_target: 'folders/2',
        }),
      ),
    );
    expect(review.undecided.map(({ reason }) => reason)).toEqual([
      expect.stringContaining('its rules are not known'),
      'no network that was read has its policy',
    ]);
  });
});
