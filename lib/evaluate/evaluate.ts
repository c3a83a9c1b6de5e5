import { estateItself } from '@/lib/core/facts';
import type { DefaultRules } from '@/lib/core/rules';
import { isPolled } from '@/lib/core/node';
import { registry } from '@/lib/core/registry';
import type { Db, Queryable } from '@/lib/platform/db/client';
import { storedEstate } from '@/lib/store/estate';
import { lockEstate } from '@/lib/store/lock';
import { loadNodes } from '@/lib/store/nodes';
import { judge } from './judge';
import { adoptRules, markForLater, type Selection, takeMarks, withNewProjectsAsNews } from './marks';
import type { Stamp } from './periods';
import { reconcileFindings } from './reconcile';
import type { Result } from './result';
import { saveNeeds, saveTables } from './tables';

export interface Evaluation extends Stamp {
  settings: DefaultRules;
  /** Sees each batch of verdicts, with what could not be judged. */
  observe?(results: Result[]): void;
}

const marksAtOnce = 500;

/** Clears a batch of marks, and writes the findings and events that follow. Says whether more may be left. */
async function evaluateSome(tx: Queryable, evaluation: Evaluation, selection: Selection): Promise<boolean> {
  const { settings, round, at } = evaluation;
  await lockEstate(tx);
  const rules = await adoptRules(tx, settings);
  const taken = await takeMarks(tx, selection, at, marksAtOnce);
  const marks = await withNewProjectsAsNews(tx, taken, round);
  if (!marks.length) return false;

  const stored = await loadNodes(tx, [...new Set(marks.map(({ owner }) => owner))]);
  const nodes = new Map([estateItself, ...stored].map((node) => [node.name, node]));
  const estate = storedEstate(tx);
  const pending = marks.map(async ({ owner, firstSeen, ...mark }): Promise<Result[]> => {
    const [node, facts] = [nodes.get(owner), registry().facts.get(mark.facts)];
    if (!node || !facts) return [];
    const judged = isPolled(node)
      ? await judge(estate, facts, { node, rules, now: at.getTime() })
      : undefined;
    return [{ node, facts, firstSeen, judged }];
  });
  const results = (await Promise.all(pending)).flat();

  evaluation.observe?.(results);
  await reconcileFindings(tx, results, evaluation);
  await saveTables(tx, results, at);
  await saveNeeds(tx, results);
  await markForLater(tx, results, at);
  return marks.length === marksAtOnce;
}

/** Clears the selected marks in the caller's transaction. */
export async function evaluateAll(
  tx: Queryable,
  evaluation: Evaluation,
  selection: Selection = {},
): Promise<void> {
  while (await evaluateSome(tx, evaluation, selection));
}

/** The same in a transaction for each batch, so that other writers get their turns. */
export async function evaluateInBatches(
  db: Db,
  evaluation: () => Evaluation,
  selection: Selection = {},
): Promise<void> {
  while (await db.$transaction((tx) => evaluateSome(tx, evaluation(), selection)));
}
