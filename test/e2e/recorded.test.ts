import { afterAll, beforeAll, expect, it } from 'vitest';
import { openBrowser, openPage, textOf, visit } from '@/test/support/browser';
import { serveCloud } from '@/test/support/cloud';
import { createDatabase } from '@/test/support/database';
import { sharedCleanUp, startServer } from '@/test/support/process';
import { recordedCloud } from '@/test/support/recorded-cloud';
import { describeWithShared } from '@/test/support/shared';

describeWithShared("gcpdiag's recorded projects, in a browser", () => {
  const { cleanUp, runCleanUp } = sharedCleanUp();
  let server, browser;

  beforeAll(async () => {
    const { cloud, scopes } = recordedCloud();
    const { env } = await serveCloud(cloud, cleanUp);
    server = await startServer(
      { ...env, PLUMBLINE_SCOPES: scopes, DATABASE_URL: await createDatabase() },
      { cleanUp },
    );
    browser = await openBrowser(cleanUp);
    await server.poll();
  });
  afterAll(runCleanUp);

  const card = (page, title) => page.locator('section', { has: page.getByRole('heading', { name: title }) });
  const row = (page, text) => page.getByRole('row').filter({ has: page.getByText(text, { exact: true }) });

  it.each([
    ['gke1', { 'Firewall rules': 34, 'GKE clusters': 7, 'VM instances': 9, Backends: 3 }, '12 APIs'],
    ['gce3', { 'Firewall rules': 13, 'VM instances': 3 }, '49 APIs'],
    ['gce5', { 'Firewall rules': 4, 'VM instances': 5 }, '3 APIs'],
  ])('lists the resources of %s', async (name, counts, services) => {
    const page = await openPage(browser, server.url);
    await visit(page, `/projects/gcpdiag-${name}-aaaa?tab=resources`);
    for (const [title, count] of Object.entries(counts))
      expect([title, await card(page, title).getByRole('link').count()]).toEqual([title, count]);
    await textOf(card(page, 'Enabled APIs')).toContain(services);
  });

  it("finds that gke1's six Autopilot rules match, and that only the earlier gke6's rule does not", async () => {
    const { items } = await server.get('/projects/gcpdiag-gke1-aaaa/firewall-rules');
    expect(items.filter(({ name }) => name.includes('autopilot')).map(({ targeting }) => targeting)).toEqual(
      Array(6).fill('matches'),
    );
    expect(items.filter(({ targeting }) => targeting !== 'matches')).toMatchObject([
      {
        name: 'gke-gke6-44734575-ssh',
        targeting: 'nothing',
        verdict: 'shadowed',
        verdicts: ['shadowed', 'no-targets'],
        gkeManaged: true,
        hits: null,
      },
    ]);
    const findings = (await server.get('/findings?project=gcpdiag-gke1-aaaa')).items.filter(({ check }) =>
      check.startsWith('firewall'),
    );
    expect(findings.map(({ check, resource }) => `${check} ${resource.split('/').pop()}`)).toEqual([
      'firewall.cluster-traffic-blocked gke2',
      // The organization's recorded policy denies ingress from the internet.
      'firewall.shadowed gke-gke6-44734575-ssh',
      'firewall.shadowed gke-gke2-12cd17cd-ssh',
      'firewall.shadowed gke-autopilot-gke1-f7bb291d-ssh',
      'firewall.no-targets gke-gke6-44734575-ssh',
      // None has authorized networks, and these five have public nodes too.
      ...['gke3', 'gke2', 'autopilot-gke1', 'gke6', 'gke1'].map(
        (cluster) => `firewall.control-plane-open ${cluster}`,
      ),
    ]);
  });

  it("calls gce3's tagged rules unknown, since its clusters were not recorded", async () => {
    const { items } = await server.get('/projects/gcpdiag-gce3-aaaa/firewall-rules');
    expect(items.filter(({ targets }) => targets.length).map(({ targeting }) => targeting)).toEqual(
      Array(7).fill('unknown'),
    );
  });

  it("shows gke1's storage-api as storage, with no logs", async () => {
    const page = await openPage(browser, server.url);
    await visit(page, '/projects/gcpdiag-gke1-aaaa');
    await textOf(row(page, 'storage.googleapis.com')).toMatch(
      /enabled as storage-api.googleapis.com\s+missing\s+missing\s+missing/,
    );
  });

  it("shows gce3's coverage as far as its first page of services goes, and says so", async () => {
    const page = await openPage(browser, server.url);
    await visit(page, '/projects/12345001');
    await textOf(row(page, 'compute.googleapis.com')).toMatch(
      /missing\s+covered\s+by this project\s+covered/,
    );
    await textOf(page.getByRole('main')).toContain('was not read in full');
    expect((await server.get('/projects/12345001')).reads.services).toMatchObject({
      state: 'unreadable',
      cause: 'partial',
      lastOkAt: null,
    });
  });
});
