import { describe, expect, it } from 'vitest';
import { loadTotals } from '@/lib/store/totals';
import { apis } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { auditConfig } from '@/lib/simulator/model/resources';
import { smallCloud } from '@/test/support/cloud';
import { advance, polled } from '@/test/support/plumbline';

const cells = (coverage) => coverage.services.flatMap(({ logTypes }) => Object.values(logTypes));
const states = (coverage) => [...new Set(cells(coverage).map(({ state }) => state))];
const auditFindings = async (plumbline) =>
  (await plumbline.findings({ project: 'app' })).map(({ check, resource }) => `${check} ${resource}`).sort();
const folderDenied = { match: /folders\/2[:?]/, outcome: errors.denied() };

describe('audit coverage', () => {
  it('is inherited from the organization, which it names', async () => {
    const { cloud, organization } = smallCloud();
    organization.policy.auditConfigs = [auditConfig('allServices')];
    const plumbline = await polled(cloud);
    expect(cells(await plumbline.coverage('app'))).toMatchObject(
      Array(6).fill({ state: 'covered', from: ['organizations/1'] }),
    );
    expect(await plumbline.findings()).toEqual([]);
  });

  it('holds through an unreadable folder, below which a gap is unknown', async () => {
    const { cloud, organization } = smallCloud();
    organization.policy.auditConfigs = [auditConfig('allServices', ['ADMIN_READ'])];
    cloud.faults.push(folderDenied);
    const plumbline = await polled(cloud);
    const { ADMIN_READ, DATA_READ } = (await plumbline.coverage('app')).services[0].logTypes;
    expect([ADMIN_READ.state, DATA_READ.state]).toEqual(['covered', 'unknown']);
    expect(await auditFindings(plumbline)).toEqual([]);
    expect(states(await plumbline.coverage('other'))).toEqual(['covered', 'missing']);
  });

  it('is unknown when a folder will not say what lies above it', async () => {
    const { cloud } = smallCloud();
    cloud.faults.push({ match: /folders\/2\?/, outcome: errors.denied() });
    const plumbline = await polled(cloud, { PLUMBLINE_SCOPES: 'projects/app' });
    expect(states(await plumbline.coverage('app'))).toEqual(['unknown']);
  });

  it('is not green for a policy that can no longer be read, and the past stays as it was known', async () => {
    const { cloud, folder } = smallCloud();
    folder.policy.auditConfigs = [auditConfig('allServices')];
    const plumbline = await polled(cloud);
    const earlier = new Date();
    cloud.faults.push(folderDenied);
    await plumbline.poll();
    expect(cells(await plumbline.coverage('app'))[0]).toMatchObject({
      state: 'unknown',
      lastKnownFrom: ['folders/2'],
    });
    expect(await loadTotals(plumbline.db)).toMatchObject({ covered: 0, unknown: 6, missing: 3 });
    expect(states(await plumbline.coverage('app', earlier))).toEqual(['covered']);
    expect(await plumbline.coverage('app', new Date(0))).toMatchObject({ services: [], complete: false });
  });

  it('misses DATA_WRITE in each service when allServices lacks it, unless it is not required', async () => {
    const { cloud, app } = smallCloud();
    app.policy.auditConfigs = [auditConfig('allServices', ['ADMIN_READ', 'DATA_READ'])];
    const plumbline = await polled(cloud);
    expect(
      (await plumbline.findings({ project: 'app', check: 'audit.missing-logs' }))
        .map(({ title }) => title)
        .sort(),
    ).toEqual([
      'compute.googleapis.com lacks DATA_WRITE logs',
      'storage.googleapis.com lacks DATA_WRITE logs',
    ]);
    plumbline.settings.requiredLogTypes.pop();
    await plumbline.poll();
    expect(await auditFindings(plumbline)).toEqual([]);
  });

  it('flags an exemption with its origin, and stays covered', async () => {
    const { cloud, folder, app } = smallCloud();
    folder.policy.auditConfigs = [
      auditConfig('allServices'),
      auditConfig('compute.googleapis.com', ['DATA_WRITE'], ['user:b@example.com']),
    ];
    app.policy.auditConfigs = [auditConfig('storage.googleapis.com', ['DATA_READ'], ['user:A@example.com'])];
    const plumbline = await polled(cloud);
    const coverage = await plumbline.coverage('app');
    expect(states(coverage)).toEqual(['covered']);
    expect(cells(coverage).flatMap(({ exemptions }) => exemptions)).toMatchObject([
      { member: 'user:b@example.com', from: 'folders/2' },
      { member: 'user:a@example.com', from: 'projects/app' },
    ]);
    expect(await auditFindings(plumbline)).toEqual([
      'audit.exempted-members compute.googleapis.com',
      'audit.exempted-members storage.googleapis.com',
    ]);
  });

  it('maps API names, knows BigQuery and numbered log types, and opens a finding for the next API', async () => {
    const { cloud, app } = smallCloud();
    app.apis = apis('storage-api', 'firestore', 'bigquery', 'cloudapis');
    app.policy.auditConfigs = [
      auditConfig('storage.googleapis.com', [1, 3, 2]),
      auditConfig('datastore.googleapis.com'),
    ];
    const plumbline = await polled(cloud);
    const coverage = await plumbline.coverage('app');
    expect(coverage.services.map(({ service }) => service)).toEqual(apis('bigquery', 'datastore', 'storage'));
    expect([states(coverage), coverage.notAuditable]).toEqual([['covered'], apis('cloudapis')]);
    expect(await auditFindings(plumbline)).toEqual(['audit.not-all-services projects/app']);

    app.apis.push(...apis('iamcredentials'));
    await plumbline.poll();
    const findings = await plumbline.findings({ project: 'app', check: 'audit.missing-logs' });
    expect(findings).toMatchObject([{ resource: 'iam.googleapis.com', baseline: false }]);
    expect(JSON.stringify(findings[0].fix)).not.toContain('iamcredentials');
  });

  it('is lost when an authoritative write drops auditConfigs, and found again', async () => {
    const { cloud, app } = smallCloud();
    const audited = { auditConfigs: [auditConfig('allServices')] };
    app.policy = audited;
    const plumbline = await polled(cloud);
    app.policy = {};
    await plumbline.poll();
    expect(await plumbline.changes()).toMatchObject([
      { severity: 'high', summary: expect.stringContaining('audit logs turned off for all services') },
    ]);
    expect(await auditFindings(plumbline)).toHaveLength(3);
    app.policy = audited;
    await plumbline.poll();
    expect(await plumbline.findings({ project: 'app', state: 'resolved' })).toMatchObject(
      Array(3).fill({ resolution: 'fixed' }),
    );
  });

  it("keeps Google's list of auditable services for a day, and labels the fallback", async () => {
    const { cloud } = smallCloud();
    const denied = { match: /queryAuditableServices/, outcome: errors.denied() };
    cloud.faults = [denied];
    const plumbline = await polled(cloud, { PLUMBLINE_SCOPES: 'projects/app' });
    expect(await plumbline.coverage('app')).toMatchObject({
      auditableSource: 'bundled',
      services: { length: 2 },
    });
    const asked = () => plumbline.calls.filter(({ path }) => denied.match.test(path)).length;

    cloud.faults = [];
    await plumbline.poll();
    await plumbline.poll();
    expect(asked()).toBe(2);
    cloud.faults = [denied];
    advance(cloud, 25 * 3_600_000);
    await plumbline.poll();
    expect([asked(), (await plumbline.coverage('app')).auditableSource]).toEqual([3, 'google']);
  });
});
