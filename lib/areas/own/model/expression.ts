import { type CelInput, isCelError, parse, plan } from '@bufbuild/cel';
import { type Expr, nameOf, partsOf } from '@/lib/core/cel/syntax';
import { bounded } from '@/lib/util/memoize';
import { UserError } from '@/lib/util/user-error';
import { messageOf, oneLine } from '@/lib/util/words';
import { environment, guards, meter, mostSteps } from './environment';
import { inputsOf } from './inputs';
import { requireCondition, typeOf } from './type-check';
import type { Type } from './view';

export interface Bindings {
  values: Record<string, unknown>;
  /** They hold a field that is not known, or a value that is unknown until apply. */
  hasUnknowns: boolean;
}

export type Outcome = boolean | { unknown: string; isTooCostly: boolean };
export type Test = (bindings: Bindings) => Outcome;

/** What a list of a resource's is taken to hold, before any is seen. */
const usualItems = 10;
const mostEstimatedSteps = 20_000;
const deepestBrackets = 12;
const mostAnswers = 200;

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

function itemsIn(range: Expr): number {
  const { exprKind } = range;
  if (exprKind.case === 'listExpr') return exprKind.value.elements.length;
  if (exprKind.case === 'structExpr') return exprKind.value.entries.length;
  const [source, ...others] = partsOf(range).map(itemsIn);
  if (exprKind.case === 'comprehensionExpr') return source ?? 0;
  return Math.max(usualItems, (source ?? 0) + sum(others));
}

function estimatedSteps(expr: Expr): number {
  const [range, step] = partsOf(expr);
  if (expr.exprKind.case !== 'comprehensionExpr' || !range || !step)
    return 1 + sum(partsOf(expr).map(estimatedSteps));
  return estimatedSteps(range) + Math.max(1, itemsIn(range)) * estimatedSteps(step);
}

const sizeOf = (expr: Expr): number => 1 + sum(partsOf(expr).map(sizeOf));

/** Puts a call around an expression, in place. */
function guard(expr: Expr, name: string, literal: string): void {
  const { exprKind } = parse(`f(0, ${literal})`).expr;
  if (exprKind.case !== 'callExpr') return;
  exprKind.value.function = name;
  exprKind.value.args[0] = { ...expr };
  expr.exprKind = exprKind;
}

function guardLoops(expr: Expr): void {
  partsOf(expr).forEach(guardLoops);
  if (expr.exprKind.case !== 'comprehensionExpr') return;
  const { loopCondition, loopStep } = expr.exprKind.value;
  if (loopCondition && loopStep) guard(loopCondition, guards.loop, String(Math.ceil(sizeOf(loopStep) / 2)));
}

/** Makes reading an unknown field an error, which && and || absorb where it does not matter. */
function guardFields(expr: Expr): void {
  const { exprKind } = expr;
  const field = exprKind.case === 'selectExpr' && !exprKind.value.testOnly && exprKind.value.field;
  const name = field && (nameOf(expr) ?? field);
  partsOf(expr).forEach(guardFields);
  if (name) guard(expr, guards.field, JSON.stringify(name));
}

/** The parser recurses, so depth is measured before it runs. */
function depthOf(source: string): number {
  let depth = 0;
  const brackets = source.replace(/'(\\.|[^'\\])*'|"(\\.|[^"\\])*"/g, '').match(/[()[\]{}]/g) ?? [];
  return Math.max(0, ...brackets.map((bracket) => (depth += '([{'.includes(bracket) ? 1 : -1)));
}

function parsed(source: string): Expr {
  if (depthOf(source) > deepestBrackets)
    throw new UserError(`Its brackets are more than ${deepestBrackets} deep.`);
  try {
    // The parser accepts a trailing comment only once its line has ended.
    return parse(`${source}\n`).expr;
  } catch (error) {
    const reason = oneLine(messageOf(error)).replace(/^<input>:(\d+:\d+): /, 'at $1, ');
    throw new UserError(`It is not CEL: ${reason.replace(/,? but expecting.*|\.$/, '')}.`);
  }
}

/** Throws a `UserError` that says what is wrong with it. */
export function compile(source: string, variables: Record<string, Type>): Test {
  const expr = parsed(source);
  requireCondition(typeOf(expr, new Map(Object.entries(variables))));
  if (estimatedSteps(expr) > mostEstimatedSteps)
    throw new UserError('It would cost too much for each resource. Use fewer loops within loops.');
  guardLoops(expr);
  const plain = plan(environment, expr);
  guardFields(expr);
  const careful = plan(environment, expr);
  const run: Test = ({ values, hasUnknowns }) => {
    Object.assign(meter, { left: mostSteps, hasUnknowns });
    const result = (hasUnknowns ? careful : plain)(values as Record<string, CelInput>);
    if (typeof result === 'boolean') return result;
    const unknown = isCelError(result) ? result.message : 'it gave neither true nor false';
    return { unknown, isTooCostly: meter.left < 0 };
  };
  // Projects come from factories, so most resources are like some other in all that one expression reads.
  const [spelled, answers] = [inputsOf(source, Object.keys(variables)), bounded<Outcome>(mostAnswers)];
  return (bindings) => {
    const inputs = spelled(bindings.values);
    return inputs === undefined
      ? run(bindings)
      : answers(`${bindings.hasUnknowns} ${inputs}`, () => run(bindings));
  };
}
