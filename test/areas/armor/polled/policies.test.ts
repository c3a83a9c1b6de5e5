import { describe, expect, it } from 'vitest';
import { removeBaseline, saveBaseline } from '@/lib/areas/drift/baselines';
import { day } from '@/lib/util/time';
import { queryBaselines } from '@/lib/areas/drift/queries';
import { addProject, apis } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { armorRule, backendService, securityPolicy } from '@/lib/simulator/model/resources';
import { declaredResources } from '@/lib/areas/drift/declared-state';
import { smallCloud } from '@/test/support/cloud';
import { advance, polled } from '@/test/support/plumbline';
import { describeWithShared, sharedJson } from '@/test/support/shared';
import { fixture } from '@/test/support/terraform';

const armorFindings = async (plumbline) =>
  (await plumbline.findings())
    .map(({ check }) => check)
    .filter((check) => check.startsWith('armor'))
    .sort();

describe('live Cloud Armor', () => {
  it("reports a lost attachment as critical, in the policy's history too", async () => {
    const { cloud, app } = smallCloud();
    app.securityPolicies = [
      securityPolicy('web', []),
      { ...securityPolicy('cdn', []), type: 'CLOUD_ARMOR_EDGE' },
    ];
    app.backendServices = [
      backendService('app', 'site', 'web'),
      { name: 'db', protocol: 'TCP', loadBalancingScheme: 'EXTERNAL' },
    ];
    app.backendBuckets = [
      { name: 'static', bucketName: 'b', edgeSecurityPolicy: 'projects/app/global/securityPolicies/cdn' },
    ];
    const plumbline = await polled(cloud);
    expect(await armorFindings(plumbline)).toEqual([]);
    app.backendServices[0].securityPolicy = undefined;
    await plumbline.poll();
    expect(await plumbline.changes({ resource: 'projects/app/global/securityPolicies/web' })).toMatchObject([
      { kind: 'backend', severity: 'critical' },
    ]);
    expect(await armorFindings(plumbline)).toEqual(['armor.unattached', 'armor.unprotected-backend']);
  });

  it('does not call an edge policy unattached, since it may guard Media CDN', async () => {
    const { cloud, app } = smallCloud();
    app.securityPolicies = [
      securityPolicy('web', []),
      { ...securityPolicy('cdn', []), type: 'CLOUD_ARMOR_EDGE' },
    ];
    expect(await (await polled(cloud)).findings({ check: 'armor.unattached' })).toMatchObject([
      { resource: 'projects/app/global/securityPolicies/web' },
    ]);
  });

  it("keeps fields that no client knows, alike from both sources, and none of a backend's secrets", async () => {
    const { cloud, app } = smallCloud();
    const exclusion = { targetRuleSet: 'sqli', requestBodiesToExclude: [{ op: 'EQUALS', val: 'note' }] };
    const waf = armorRule(1, 'deny(403)', "evaluatePreconfiguredWaf('sqli')", {
      preconfiguredWafConfig: { exclusions: [exclusion] },
    });
    const region = 'https://www.googleapis.com/compute/v1/projects/app/regions/europe-west1';
    app.securityPolicies = [{ ...securityPolicy('web', [waf]), region, newConfig: { mode: 'A' } }];
    app.backendServices = [
      { ...backendService('app', 'site', 'web'), iap: { oauth2ClientSecret: 'hunter2' } },
    ];
    const [direct, listed] = [await polled(cloud), await polled(cloud, { PLUMBLINE_SOURCE: 'assets' })];
    const bodies = async (plumbline) =>
      (await plumbline.resources('app', 'armor-policy')).map(({ body }) => body);
    expect(await bodies(listed)).toEqual(await bodies(direct));

    exclusion.requestBodiesToExclude[0].val = 'password';
    app.securityPolicies[0].newConfig.mode = 'B';
    for (const plumbline of [direct, listed]) {
      await plumbline.poll();
      expect(await plumbline.changes()).toMatchObject([
        {
          severity: 'medium',
          summary: expect.stringMatching(/newConfig.mode A → B.*body field EQUALS "password"/),
        },
      ]);
      expect(JSON.stringify(await plumbline.db.document.findMany())).not.toContain('hunter2');
    }
  });

  it('opens long-preview by the clock alone', async () => {
    const { cloud, app } = smallCloud();
    app.securityPolicies = [securityPolicy('web', [armorRule(1, 'deny(403)', ['*'], { preview: true })])];
    app.backendServices = [backendService('app', 'site', 'web')];
    const plumbline = await polled(cloud, { PLUMBLINE_POLL_INTERVAL: '7d' }, { scheduled: false });
    for (const [days, expected] of [
      [15, []],
      [14, []],
      [2, ['armor.long-preview']],
    ]) {
      advance(cloud, days * day);
      await plumbline.poll();
      expect(await armorFindings(plumbline)).toEqual(expected);
    }
  });
});

describe('declared against live', () => {
  function shop() {
    const { cloud } = smallCloud();
    const project = addProject(cloud, 'shop-prod', {
      ...{
        parent: 'folders/2',
        apis: apis('compute'),
        policy: fixture('audit-and-firewall/live-iam-policy'),
      },
      firewalls: ['allow-ssh-office', 'deny-egress-blocklist'].map((name) =>
        fixture(`audit-and-firewall/live-firewall-${name}`),
      ),
      securityPolicies: [fixture('kitchen-sink/live')],
    });
    return { cloud, project };
  }
  const drift = (plumbline) => plumbline.findings({ check: 'terraform.drift' });

  it('is quiet when they agree, follows each poll, and holds through a failed read', async () => {
    const { cloud, project } = shop();
    const plumbline = await polled(cloud);
    for (const name of ['audit-and-firewall', 'kitchen-sink'])
      await saveBaseline(plumbline, name, declaredResources(fixture(`${name}/state`)));
    expect(await drift(plumbline)).toEqual([]);

    project.firewalls.pop();
    project.policy.auditConfigs = project.policy.auditConfigs.filter(
      ({ service }) => service !== 'allServices',
    );
    project.securityPolicies[0].rules[0].preview = false;
    await plumbline.poll();
    expect((await drift(plumbline)).map(({ title }) => title.split(': ').slice(1).join(': ')).sort()).toEqual(
      [
        'ADMIN_READ audit logs turned off for all services',
        'it does not exist',
        'rule 210: taken out of preview, so now enforced',
      ],
    );

    cloud.faults.push({ match: /securityPolicies/, outcome: errors.denied() });
    await plumbline.poll();
    expect((await queryBaselines(plumbline)).items[1]).toMatchObject({
      drifted: 1,
      unchecked: { length: 1 },
    });
    await removeBaseline(plumbline, 'audit-and-firewall');
    expect(await drift(plumbline)).toMatchObject([{ stale: true }]);
  });

  it.each([false, true])(
    'compares rules whose policy is in another state (sensitive: %s)',
    async (sensitive) => {
      const { cloud, project } = shop();
      const live = fixture('standalone-only/live');
      project.securityPolicies = [live];
      const plumbline = await polled(cloud);
      const state = fixture('cases/rules-without-policy.state');
      const { resources } = state.values.root_module;
      const owned = resources.find(({ type }) => type === 'google_compute_security_policy_rule');
      owned.sensitive_values = { description: sensitive };
      await saveBaseline(plumbline, 'rules', declaredResources(state));
      live.rules.push(armorRule(5, 'deny(404)', ['203.0.113.9']));
      await plumbline.poll();
      expect(await drift(plumbline)).toEqual([]);

      live.rules.find(({ priority }) => priority === owned.values.priority).action = 'deny(502)';
      await plumbline.poll();
      expect(await drift(plumbline)).toMatchObject([
        {
          title: expect.stringContaining(`${owned.address} and 3 more rules: rule ${owned.values.priority}`),
          fix: { steps: [{ code: expect.stringMatching(/^terraform plan\n/) }] },
        },
      ]);
    },
  );

  it('neither stores nor shows a sensitive value, or any other resource', async () => {
    const plumbline = await polled(shop().cloud);
    const state = fixture('kitchen-sink/state');
    const { resources } = state.values.root_module;
    resources[0].values.rule.find(
      ({ priority }) => priority === 100,
    ).header_action[0].request_headers_to_adds[0].header_value = 'hunter2';
    resources[0].sensitive_values.rule = true;
    resources.push({ address: 'x', type: 'google_sql_user', values: { password: 'hunter2' } });
    await saveBaseline(plumbline, 'edge', declaredResources(state));
    const findings = await drift(plumbline);
    expect(findings).toMatchObject([
      { evidence: { differences: ['rule 100 differs (Terraform marks the values sensitive)'] } },
    ]);
    expect(JSON.stringify([findings, await plumbline.db.declared.findMany()])).not.toContain('hunter2');
  });
});

describeWithShared('a raw version 4 state', () => {
  it('gives its firewall rule', () => {
    expect(
      declaredResources(sharedJson('recordings/driftctl/firewall-state/terraform.tfstate')).declared,
    ).toMatchObject([
      {
        owner: 'projects/cloudskiff-dev-elie',
        address: 'google_compute_firewall.default',
        body: { traffic: ['icmp', 'tcp/80', 'tcp/1000-2000', 'tcp/8080'] },
      },
    ]);
  });
});
