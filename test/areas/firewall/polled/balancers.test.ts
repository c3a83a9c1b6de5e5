import { describe, expect, it } from 'vitest';
import { queryDependencies } from '@/lib/areas/project/queries';
import { createCompany } from '@/lib/simulator/demo/company';
import { serveFrom } from '@/lib/simulator/model/balancers';
import { errors } from '@/lib/simulator/model/errors';
import { backendService, firewall, instance, logged, tcp } from '@/lib/simulator/model/resources';
import { smallCloud } from '@/test/support/cloud';
import { runGcloud } from '@/test/support/gcloud';
import { destroy, planOf, reviewOf, update } from '@/test/support/plans';
import { polled } from '@/test/support/plumbline';

const check = 'firewall.health-checks-blocked';
const fromGoogle = { sourceRanges: ['35.191.0.0/16', '130.211.0.0/22'], allowed: tcp(8080) };

/** The backend service web serves from web-1, and not from vm-1 beside it. */
function balanced() {
  const { cloud, app } = smallCloud();
  app.instances.push(instance('app', 'web-1', { ip: '10.0.0.3', tags: ['web'] }));
  app.backendServices = [backendService('app', 'web')];
  serveFrom(app, app.backendServices[0], { vms: ['web-1'], port: 8080 });
  app.firewalls.push(firewall('app', 'probes', { ...fromGoogle, targetTags: ['web'] }));
  return { cloud, app };
}

describe('load balancers', () => {
  it.each(['api', 'assets'])('with %s, opens on proof and stays open while unread', async (source) => {
    const { cloud, app } = balanced();
    const plumbline = await polled(cloud, { PLUMBLINE_SOURCE: source });
    expect(await plumbline.findings({ check })).toEqual([]);

    app.firewalls.at(-1).targetTags = ['other'];
    await plumbline.poll();
    expect(await plumbline.findings({ check })).toMatchObject([
      { project: 'app', title: expect.stringContaining('cannot reach web-1 on tcp/8080'), stale: false },
    ]);

    // Without the members, web-1 is one of two that could be in the group, and only one of them is let in.
    app.firewalls.at(-1).targetTags = ['web'];
    cloud.faults = [{ match: /listInstances/, outcome: errors.denied() }];
    await plumbline.poll();
    expect(await plumbline.findings({ check })).toMatchObject([{ stale: true }]);
    cloud.faults = [];
    await plumbline.poll();
    expect(await plumbline.findings({ check })).toEqual([]);
  });

  it('asks nothing more of a project whose backend services have no groups', async () => {
    const { cloud, app } = smallCloud();
    app.backendServices = [backendService('app', 'web')];
    const { calls } = await polled(cloud);
    expect(calls.filter(({ route }) => /Groups|healthChecks/.test(route))).toEqual([]);
  });

  it('announces nothing that it finds once it may read health checks', async () => {
    const { cloud, app } = balanced();
    app.firewalls.pop();
    cloud.faults = [{ match: /healthChecks|instanceGroup/, outcome: errors.denied() }];
    const plumbline = await polled(cloud);
    cloud.faults = [];
    await plumbline.poll();
    expect(await plumbline.db.finding.findMany({ where: { check } })).toMatchObject([{ baseline: true }]);
    expect(await plumbline.changes()).toEqual([]);
  });

  it('tells what a resource needs, and what needs it', async () => {
    const { context } = await polled(balanced().cloud);
    const group = 'projects/app/zones/europe-west1-b/instanceGroups/web';
    const vm = 'projects/app/zones/europe-west1-b/instances/web-1';
    expect(await queryDependencies(context, { resource: group })).toMatchObject({
      needs: [{ resource: vm, kind: 'instance' }],
      neededBy: [{ label: 'Backend service web', kind: 'backend', how: 'serves from it' }],
    });
    const backend = await queryDependencies(context, { resource: 'projects/app/global/backendServices/web' });
    expect(backend.needs).toContainEqual({ resource: group, kind: 'backend-group', how: 'serves from it' });
    await expect(queryDependencies(context, { resource: 'projects/none/x' })).rejects.toThrow(
      /projects\/none/,
    );
  });

  it("shows the demo's blocked load balancer, whose fix closes it", async () => {
    const cloud = createCompany();
    const plumbline = await polled(cloud, {
      PLUMBLINE_SCOPES: 'projects/shipping-prod,projects/search-prod',
    });
    const [finding, ...others] = await plumbline.findings({ check });
    expect([finding.resource, others]).toEqual([
      'projects/shipping-prod/global/backendServices/tracking',
      [],
    ]);
    runGcloud(cloud, finding.fix.steps.find(({ tool }) => tool === 'gcloud').code);
    await plumbline.poll();
    expect(await plumbline.findings({ check, state: 'resolved' })).toMatchObject([{ resolution: 'fixed' }]);
  });
});

describe('a plan that takes away a rule with hits', () => {
  const values = (name, source_ranges) => ({
    ...{ project: 'app', name, network: 'main', priority: 1000, source_ranges },
    allow: [{ protocol: 'tcp', ports: ['8443'] }],
    log_config: [{ metadata: 'INCLUDE_ALL_METADATA' }],
  });

  it('is blocked with the hits, unless another rule takes over', async () => {
    const { cloud, app } = smallCloud();
    const rules = { partner: '10.8.0.0/16', twin: '10.9.0.0/16', copy: '10.9.0.0/16', idle: '10.7.0.0/16' };
    for (const [name, range] of Object.entries(rules))
      app.firewalls.push(firewall('app', name, { sourceRanges: [range], allowed: tcp(8443), ...logged }));
    app.hits = ['partner', 'twin'].map((rule) => ({
      rule,
      at: new Date(Date.now() - 3_600_000),
      count: 1200,
    }));
    const plumbline = await polled(cloud);
    const titles = async (...changes) =>
      (await reviewOf(plumbline, planOf(...changes))).blockers.map(({ title }) => title);
    const gone = (name) => destroy(`google_compute_firewall.${name}`, values(name, [rules[name]]));
    const edited = (edits) =>
      update('google_compute_firewall.partner', values('partner', [rules.partner]), edits);

    const cut =
      /from 10\.8\.0\.0\/16 on tcp\/8443 is no longer allowed \(the rule had 1,?200 hits in 30 days\)/;
    expect(await titles(gone('partner'))).toEqual([expect.stringMatching(cut)]);
    expect(await titles(edited({ disabled: true }))).toEqual([expect.stringMatching(cut)]);
    expect(await titles(edited({ source_ranges: ['10.8.0.0/17'] }))).toEqual([
      expect.stringContaining('from 10.8.128.0/17'),
    ]);
    expect(await titles(edited({ source_ranges: ['10.8.0.0/15'] }))).toEqual([]);
    expect(await titles(gone('twin'))).toEqual([]);
    expect(await titles(gone('idle'))).toEqual([]);
    expect(await titles(gone('twin'), gone('copy'))).toHaveLength(1);

    const blockerOf = async () => (await reviewOf(plumbline, planOf(gone('partner')))).blockers[0];
    const { id } = await blockerOf();
    app.hits.push({ rule: 'partner', at: new Date(Date.now() - 3_600_000), count: 5 });
    await plumbline.poll();
    expect(await blockerOf()).toMatchObject({ id, title: expect.stringMatching(/1,?205 hits/) });
  });
});
