import { expect, it, onTestFinished } from 'vitest';
import { excerptOf } from '@/lib/plans/excerpt/excerpt';
import { planAsMarkdown } from '@/lib/plans/text/markdown';
import { createSights } from '@/lib/platform/auth/sight';
import { queryEvents } from '@/lib/queries/events';
import { queryReviewChecks, queryReviews } from '@/lib/queries/reviews';
import { approveReview, withdrawApproval } from '@/lib/reviews/approve';
import { reviewAndRecord } from '@/lib/reviews/record';
import { prune } from '@/lib/store/retention';
import { day, hour } from '@/lib/util/time';
import { configure } from '@/test/support/config';
import { plannedCloud } from '@/test/support/planned-cloud';
import { create, planOf } from '@/test/support/plans';
import { polled } from '@/test/support/plumbline';
import { gateOf, grant, openPorts, pull } from '@/test/support/reviews';
import { teamsCloud } from '@/test/support/teams';

const ssh = planOf(openPorts('ssh', [22]));

it('holds an approval for one pull request and one harm, until it ends', async () => {
  const plumbline = await polled(plannedCloud());
  const { context, db } = plumbline;
  const { record, approve, stored } = gateOf(plumbline);
  const verdictOf = async (...args) => (await record(...args)).verdict;

  expect((await reviewAndRecord(context, excerptOf(ssh), { link: pull(1) })).id).toBeUndefined();
  expect(await db.review.count()).toBe(0);

  const blocked = await record(ssh);
  expect(planAsMarkdown(blocked)).toMatch(new RegExp(`ask an admin.*/reviews/${blocked.id}\\)$`));
  await approve(blocked, { expiresAt: new Date(Date.now() + hour) });
  expect(await stored(blocked)).toMatchObject({ verdict: 'approved', risky: false, outcome: 'pending' });

  const again = await record(planOf(openPorts('ssh', [22]), openPorts('iap', [22], '35.235.240.0/20')));
  expect(again).toMatchObject({ verdict: 'approved', risky: false });
  expect(planAsMarkdown(again)).toMatch(/Approved by pat@example.com, until .*: It is meant/);
  expect(await verdictOf(planOf(openPorts('ssh', [22, 3389])))).toBe('block');
  expect(await verdictOf(planOf(openPorts('ssh', [22]), openPorts('rdp', [3389])))).toBe('block');
  expect(await verdictOf(ssh, 2)).toBe('block');
  expect(await verdictOf(ssh, 1, new Date(Date.now() + hour + 1))).toBe('block');

  expect((await queryReviewChecks(context, {})).items).toContainEqual({
    check: 'firewall.open-to-internet',
    blocked: 2,
    approved: 1,
    warned: 0,
  });
  await withdrawApproval(context, blocked);
  expect([(await stored(again)).verdict, await verdictOf(ssh)]).toEqual(['block', 'block']);
});

it('lets nobody approve their own, and feeds and prunes reviews', async () => {
  const plumbline = await polled(plannedCloud());
  const { context, db, settings } = plumbline;
  const { record, approve } = gateOf(plumbline);
  const signedIn = (actor) => ({ db, actor, settings: { ...settings, signIn: { mode: 'token' } } });
  const { id } = await record(ssh);
  const others = await reviewAndRecord(signedIn('bo'), excerptOf(ssh), { record: 'true', link: pull(1) });

  for (const own of [id, others.id])
    await expect(approveReview(signedIn('ci'), { id: own, reason: 'Mine' })).rejects.toMatchObject({
      status: 403,
    });
  await expect(approve({ id }, { expiresAt: new Date(Date.now() + 91 * day) })).rejects.toMatchObject({
    status: 400,
  });
  await expect(approve(await record(planOf(), 2))).rejects.toMatchObject({ status: 409 });
  await approveReview(signedIn('ana'), { id, reason: 'Checked' });

  const fed = async (filter) =>
    (await queryEvents(context, { limit: 1000, ...filter })).items.filter(({ data }) => data.id === id);
  expect((await fed()).map(({ type }) => type)).toEqual(['review.recorded', 'review.approved']);
  expect([await fed({ folder: 'folders/3' }), (await fed({ folder: 'folders/2' })).length]).toEqual([[], 2]);
  expect((await queryReviews(context, { limit: 10, project: 'host' })).items).toHaveLength(2);

  expect(await prune(db, new Date(Date.now() + day))).toMatchObject({ Review: 0, Approval: 0 });
  expect(await prune(db, new Date(Date.now() + 15 * day))).toMatchObject({ Review: 3, Approval: 1 });
});

it('only warns where the gate says so for every place that a harm reaches', async () => {
  const plumbline = await polled(plannedCloud());
  const { record, stored } = gateOf(plumbline);
  await configure(plumbline, {
    trustedDomains: ['example.com'],
    gate: [
      { folder: 'folders/2', mode: 'warn' },
      { project: 'logs', mode: 'block' },
    ],
  });
  const owner = ['roles/owner', 'user:eve@elsewhere.example'];
  const onFolder = create('google_folder_iam_member.eve', {
    folder: 'folders/2',
    role: owner[0],
    member: owner[1],
  });

  expect(await record(ssh)).toMatchObject({ verdict: 'warn', risky: false, blockers: [{ mode: 'warn' }] });
  expect((await record(planOf(openPorts('ssh', [22]), grant('eve', 'sandbox', ...owner)))).verdict).toBe(
    'block',
  );
  expect((await record(planOf(grant('eve', 'unwatched', ...owner)))).verdict).toBe('block');
  expect(await stored(await record(planOf(onFolder)))).toMatchObject({
    verdict: 'block',
    containers: ['folders/2'],
  });
});

it('does not let an approval cover another value that its words withhold', async () => {
  const { record, approve } = gateOf(await polled(plannedCloud()));
  const secretly = (member) =>
    planOf(grant('hidden', 'unwatched', 'roles/owner', member, { after_sensitive: { member: true } }));
  await approve(await record(secretly('user:ana@example.com')));
  expect((await record(secretly('user:ana@example.com'))).verdict).toBe('approved');
  expect((await record(secretly('user:eve@example.com'))).verdict).toBe('block');
});

it("does not tell a team which checks its plan trips in another team's project", async () => {
  const { context, db, settings } = await polled(teamsCloud().cloud);
  const sights = createSights(db, settings.storage.databaseUrl);
  onTestFinished(sights.close);
  const sight = await sights.of([{ label: 'team=platform' }]);
  const limited = { ...context, db: sight.db, sight };
  const plan = planOf(
    grant('own', 'host', 'roles/owner', 'user:sam@example.com'),
    openPorts('postgres', [5432]),
  );
  await reviewAndRecord(limited, excerptOf(plan), { record: 'true', link: pull(1) });

  const tallied = async (caller) =>
    (await queryReviewChecks(caller, {})).items.map(({ check }) => check).sort();
  const listed = async (caller) =>
    (await queryReviews(caller, { limit: 9, check: 'firewall.open-to-internet' })).items;
  expect(await tallied(context)).toEqual(['firewall.open-to-internet', 'iam.basic-role']);
  expect(await tallied(limited)).toEqual(['(hidden)', 'iam.basic-role']);
  expect([(await listed(context)).length, await listed(limited)]).toEqual([1, []]);
});
