import type { Check, Judgement } from '@/lib/core/check';
import type { Estate } from '@/lib/core/estate';
import type { Facts, Subject } from '@/lib/core/facts';
import { judgementsOf } from '@/lib/core/judgements';
import { declaredReads, declaredSubject } from './declared-reads';

/** Gathers one node's facts from any estate, and runs the checks that take them. Stores nothing. */
export async function judge<Value>(
  estate: Estate,
  facts: Facts<Value>,
  subject: Subject,
  checks?: Check<unknown, unknown>[],
): Promise<{ value: Value; judgements: Judgement[] }> {
  const value = await facts.gather(
    declaredReads(estate, facts, subject.node),
    declaredSubject(subject, facts),
  );
  return { value, judgements: judgementsOf(facts, value, subject, checks) };
}

export function preload(
  estate: Estate,
  facts: Facts<unknown>,
  subject: Subject,
): Promise<unknown> | undefined {
  return facts.preload?.(declaredReads(estate, facts, subject.node), declaredSubject(subject, facts));
}
