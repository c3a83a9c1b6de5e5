import { createToken } from '@/lib/platform/auth/tokens';
import { day } from '@/lib/util/time';
import { launchBrowser } from '@/test/support/launch-browser';
import { medianTime, report } from './measure';
import { timeReviews } from './time-reviews';

/** Ninety days: a poll every 15 minutes, and in each project 18 changes, 30 policy writes and 6 findings that came and went. Copies bring the open findings to 100,000, of which one in 50 is new and as many have got worse. */
const history = `
  INSERT INTO "Poll" (id, trigger, state, total, "requestedAt", "startedAt", "finishedAt", totals)
  SELECT 'past-' || n, 'schedule', state, total, at, at, at, totals FROM (SELECT * FROM "Poll" LIMIT 1) sample, generate_series(1, 90 * 96) n, LATERAL (SELECT now() - n * interval '15 min' AS at) t;

  CREATE TEMP TABLE past AS SELECT name, "projectId", n, now() - (n * 5 - random() * 5) * interval '1 day' AS at FROM "Node", generate_series(1, 18) n WHERE type = 'project';
  INSERT INTO "Version" (owner, kind, resource, hash, format, refs, "validFrom", "validTo")
  SELECT owner, kind, resource, hash, format, refs, at - interval '5 days', at FROM "Version" JOIN past ON name = owner WHERE kind = 'iam-policy' ORDER BY at;
  INSERT INTO "Change" ("pollId", owner, project, kind, resource, type, severity, summary, effects, subjects, "previousReadAt", "observedAt")
  SELECT 'past-1', name, "projectId", 'iam-policy', 'projects/' || "projectId", 'updated', (ARRAY['high', 'medium', 'low', 'info'])[1 + n % 4],
    'IAM policy: roles/viewer granted to user:pat@example.com', '[]', '{}', at - interval '15 min', at FROM past ORDER BY at;
  INSERT INTO "CoverageRow" (owner, covered, missing, unknown, complete, cells, sources, ancestors, "validFrom", "validTo")
  SELECT owner, covered, missing, unknown, complete, cells, sources, ancestors, at - interval '30 days', at FROM "CoverageRow" JOIN past ON name = owner WHERE n % 6 = 1;
  INSERT INTO "Finding" (id, "check", owner, project, resource, state, resolution, rank, title, evidence, baseline, stale, "openedAt", "validFrom", "validTo")
  SELECT md5(name || n), "check", name, "projectId", resource, period.state, period.resolution, rank, title, evidence, false, false, at - interval '1 day', since, until
  FROM past, (SELECT * FROM "Finding" WHERE "check" = 'audit.missing-logs' LIMIT 1) sample,
    LATERAL (VALUES ('open', NULL, at - interval '1 day', at), ('resolved', 'fixed', at, NULL)) period(state, resolution, since, until) WHERE n % 3 = 0;

  INSERT INTO "Finding" (id, "check", owner, project, resource, state, rank, title, evidence, cause, baseline, stale, "openedAt", "validFrom")
  SELECT md5(id), "check", owner, project, 'more.' || resource, state, rank, title, evidence, cause, baseline, stale, "openedAt", "validFrom"
  FROM "Finding" WHERE "validTo" IS NULL AND state = 'open' LIMIT 100000 - (SELECT count(*) FROM "Finding" WHERE "validTo" IS NULL AND state = 'open');
  UPDATE "Finding" SET baseline = serial % 50 = 1, step = CASE serial % 50 WHEN 1 THEN 'worsened' ELSE 'opened' END
  WHERE "validTo" IS NULL AND state = 'open' AND serial % 50 < 2;

  INSERT INTO "LogEvent" (owner, key, parts, "insertId", at, "endedAt", kind, resource, service, method, principal, chain, failed, outcome, subjects, "hasDelta")
  SELECT name, n || outcome, 3, n || outcome, at - interval '1 min', at - interval '1 min', 'iam-policy', 'projects/' || "projectId", 'cloudresourcemanager.googleapis.com',
    'SetIamPolicy', 'writer-' || n || '@example.com', '{}', false, outcome, '{}', true FROM past, unnest(ARRAY['changed', 'no-op']) outcome WHERE outcome = 'changed' OR n <= 12 ORDER BY at;
  INSERT INTO "WriteDay" SELECT owner, date_trunc('day', at), resource, principal, count(*) FILTER (WHERE outcome = 'changed'), count(*) FILTER (WHERE outcome = 'no-op'), 0, 0
  FROM "LogEvent" GROUP BY 1, 2, 3, 4;
  INSERT INTO "HitDay" SELECT owner, rule, date_trunc('day', now()) - n * interval '1 day', hits FROM "HitDay", generate_series(2, 90) n ON CONFLICT DO NOTHING`;

/** A new version, after which nothing that the server has worked out may be used again. */
const write = `INSERT INTO "Version" (owner, kind, resource, hash, format, refs, "validFrom", "validTo")
  SELECT owner, kind, resource, hash, format, refs, "validFrom", "validFrom" FROM "Version" WHERE kind = 'services' LIMIT 1`;

const monthAgo = new Date(Date.now() - 30 * day).toISOString();
const lists = [
  ...[
    'overview',
    'overview?days=30',
    'status',
    'facets',
    'access',
    'projects',
    'projects?q=09999',
    'projects?show=unreadable',
    'projects?label=team=team-7',
  ],
  ...[
    'findings',
    'findings?state=resolved',
    `findings?since=${monthAgo}`,
    'findings?check=armor.deny-all',
    'findings?project=fleet-05000',
    `findings?at=${monthAgo}`,
    'fixes',
    `fixes?since=${monthAgo}`,
    'fixes?label=team=team-7',
    'findings?label=team=team-7',
    'findings?folder=folders/150',
    'findings/facets',
    'checks',
    `checks?at=${monthAgo}`,
  ],
  ...[
    'changes',
    'changes?severity=critical',
    'changes?kind=cluster',
    'changes?label=team=team-7',
    'changes?actor=writer-3@example.com',
    'changes?actor=writer-18@example.com',
    'changes?actor=nobody@example.com',
    'changes?manual=true',
    'changes?project=fleet-05000&inherited=true',
    `changes?until=${monthAgo}`,
  ],
  ...[
    'coverage',
    'coverage?show=gaps',
    'coverage/summary',
    `coverage?at=${monthAgo}`,
    'firewall-rules',
    'firewall-rules?verdict=no-targets',
    'firewall-rules?q=rule-19',
    'clusters',
  ],
  ...[
    'armor-policies',
    'iam-writes',
    'iam-writes?hide=no-op',
    'iam-churn',
    'iam-churn?days=30',
    'schedules',
    'mutes',
    'reports',
    'webhooks',
    'baselines',
  ],
];

async function timeRequest(url, headers) {
  const start = performance.now();
  const response = await fetch(url, { headers });
  const body = await response.text();
  if (!response.ok) throw new Error(`${url}: ${body}`);
  return performance.now() - start;
}

/** The first request is the slow case, since it loads the route and works out what later ones share. */
async function timeRequests(url, headers) {
  const times = [];
  for (let run = 0; run <= 20; run++) times.push(await timeRequest(url, headers));
  return [times.slice(1).sort((a, b) => a - b)[18], times[0]];
}

async function timeLists(address, pool, token) {
  const [times, who] = [[], token ? ' for one team' : ''];
  const headers = token && { authorization: `Bearer ${token}` };
  const asked = lists.filter((list) => !token || !['webhooks', 'baselines'].includes(list));
  for (const list of asked) times.push([list, ...(await timeRequests(`${address}/api/v1/${list}`, headers))]);
  const [slowest, , first] = times.toSorted((a, b) => b[2] - a[2])[0];
  report(`The slowest first request${who}: ${slowest}`, `${first.toFixed(0)} ms`, 'none');
  const [, usual] = times.find(([list]) => list === 'overview');
  report(`p95 of the overview${who}`, `${usual.toFixed(0)} ms`, 'under 200 ms');
  const afterWrite = await medianTime(async () => {
    await pool.query(write);
    await timeRequest(`${address}/api/v1/overview`, headers);
  });
  const target = token ? 'none' : 'under 300 ms';
  report(`The first request for the overview after a write${who}`, `${afterWrite.toFixed(0)} ms`, target);
  times.sort((a, b) => b[1] - a[1]);
  for (const [list, time] of times.filter(([, time], index) => index < 3 || time > 200))
    report(
      `p95, among the slowest of ${asked.length} lists${who}: ${list}`,
      `${time.toFixed(0)} ms`,
      'under 200 ms',
    );
}

async function timePages(address) {
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
  const rows = page.locator('main tbody tr:not([aria-hidden]), main ul.divide-y > li');
  await page.goto(address);
  for (const path of [
    '/',
    '/coverage',
    '/coverage?view=projects',
    '/projects',
    '/changes',
    '/firewalls',
    '/findings',
  ]) {
    const times = [];
    for (let run = 0; run < 5; run++) {
      const start = performance.now();
      await page.goto(address + path, { waitUntil: 'commit' });
      await page.waitForFunction(
        () => document.querySelectorAll('main tbody tr, main ul.divide-y > li').length > 1,
      );
      times.push(performance.now() - start);
      await page.waitForLoadState('networkidle');
    }
    report(
      `In a browser: ${path}`,
      `${times.sort((a, b) => a - b)[2].toFixed(0)} ms, ${await rows.count()} rows drawn`,
      'within 1 s',
    );
  }
  await browser.close();
}

/** For a fleet that has been polled once or more. */
export async function timeDashboard({ db, pool, withCommand }) {
  await pool.query(history);
  await pool.query(
    `INSERT INTO "Config" VALUES (1, '{"ownerLabel": "team", "trustedDomains": ["example.com"]}', 'bench', now())`,
  );
  await pool.query('VACUUM ANALYZE');
  const { rows } = await pool.query(
    `SELECT count(*) FROM "Finding" WHERE "validTo" IS NULL AND state = 'open'`,
  );
  report('Open findings', rows[0].count, '100,000');
  await withCommand('serve', {}, async ({ address }) => {
    await timeLists(address, pool);
    await timePages(address);
    await timeReviews(address);
  });
  // The team of fleet-05000, which some of the lists ask for.
  const { token } = await createToken({ db, actor: 'bench' }, { role: 'viewer', label: 'team=team-0' });
  await withCommand('serve', { PLUMBLINE_AUTH: 'token' }, ({ address }) => timeLists(address, pool, token));
}
