import { expect, it } from 'vitest';
import { auditFacts } from '@/lib/areas/audit/checks/audit-facts';
import { iamPolicyKind } from '@/lib/areas/iam/kinds/iam-policy';
import { neverRead } from '@/lib/core/node';
import { emptyEstate, overlay } from '@/lib/core/overlay';
import { documentOf, readingOf } from '@/lib/core/reading';
import { rulesOf } from '@/lib/core/rules';
import { judge } from '@/lib/evaluate/judge';
import { storedEstate } from '@/lib/store/estate';
import { fullAuditLogs, smallCloud } from '@/test/support/cloud';
import {
  defaultRoute,
  registerRoutes,
  routeFacts,
  routeKind,
  serveRoutes,
} from '@/test/support/made-up-area';
import { polled } from '@/test/support/plumbline';

it.each([
  ['another kind', (estate) => estate.documents('projects/7', iamPolicyKind)],
  ["an ancestor's", (estate) => estate.documents('folders/2', routeKind)],
  ["a stranger's", (estate) => estate.outcome('projects/8', routeKind)],
  ['other nodes', (estate) => estate.node('projects/8')],
  ['the rules', (_, { rules }) => rules],
  ['every failure', (estate) => estate.allFailures()],
])('fails facts that read %s without declaring it', async (_, gather) => {
  const node = { ...neverRead('projects/7'), ancestors: ['folders/2'] };
  await expect(judge(emptyEstate, { ...routeFacts, gather }, { node })).rejects.toThrow('not declare');
});

it('judges an overlay as it would the same state once stored, and stores nothing of it', async () => {
  const { cloud, folder, app } = smallCloud();
  const plumbline = await polled(cloud);
  const violationsIn = async (estate) => {
    const subject = {
      node: await estate.node(app.name),
      now: Date.now(),
      rules: rulesOf({}, plumbline.settings),
    };
    return (await judge(estate, auditFacts, subject)).judgements.flatMap(({ violations }) => violations);
  };
  const [stored, policy] = [
    await violationsIn(storedEstate(plumbline.db)),
    { auditConfigs: fullAuditLogs(['user:pat@example.com']) },
  ];
  const { model } = iamPolicyKind;
  const readings = [readingOf('iam-policy', {}, [documentOf(model, folder.name, model.parse(policy))])];
  const foretold = await violationsIn(overlay(storedEstate(plumbline.db), [{ name: folder.name, readings }]));
  expect(foretold).not.toEqual(stored);
  expect(await violationsIn(storedEstate(plumbline.db))).toEqual(stored);

  folder.policy = policy;
  await plumbline.poll();
  expect(await violationsIn(storedEstate(plumbline.db))).toEqual(foretold);
});

it('runs a check again only where something that it declares has changed', async () => {
  const judged = [];
  const facts = {
    ...routeFacts,
    gather: (estate, subject) => (judged.push(subject.node.projectId), routeFacts.gather(estate, subject)),
  };
  registerRoutes([{ ...defaultRoute, facts }]);
  const { cloud, app } = smallCloud();
  const routes = [];
  serveRoutes(cloud, routes);
  const plumbline = await polled(cloud);
  expect(judged.splice(0).sort()).toEqual(['app', 'other']);

  app.policy = { auditConfigs: fullAuditLogs() };
  await plumbline.poll();
  expect(judged).toEqual([]);

  routes.push({ name: 'out', destRange: '10.0.0.0/8' });
  await plumbline.poll();
  // Once to weigh the change, and once for the findings.
  expect(judged).toEqual(['app', 'app']);
});
