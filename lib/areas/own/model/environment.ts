import {
  celEnv,
  celError,
  type CelFunc,
  celFunc,
  type CelResult,
  CelScalar,
  type CelValue,
  isCelError,
  isCelList,
  isCelMap,
} from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';
import { RE2JS } from '@bufbuild/re2';
import { memoize } from '@/lib/util/memoize';
import { isSymbolic, symbolicAnswer } from './symbolic';
import { unknownValue } from './view';

/** The steps that an expression may take for one resource. */
export const mostSteps = 100_000;

/** Evaluation never yields, so one meter serves every expression. */
export const meter = { left: 0, hasUnknowns: false };

const tooCostly = `it takes more than ${mostSteps.toLocaleString('en')} steps`;

/** No expression can name these, since an identifier cannot begin with @. */
export const guards = { field: '@field', loop: '@loop' };

export const compilePattern = memoize((pattern) => RE2JS.compile(pattern), 1000);

/** The others can make text much longer than their arguments. */
const textFunctions = ['lowerAscii', 'upperAscii', 'split', 'trim', 'indexOf', 'substring'];

const plainEnvironment = celEnv({
  funcs: strings.filter(({ name }) => textFunctions.includes(name)),
  re2: { compile: compilePattern },
});

function sizeOf(value: CelValue): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return value.length;
  return isCelList(value) || isCelMap(value) ? value.size : 0;
}

function costOf(name: string, given: CelValue[]): number {
  const [first = 0, second = 0] = given.map(sizeOf);
  if (name === 'size') return 1;
  return 1 + (name === 'matches' ? (first * second) / 64 : (first + second) / 16);
}

/** The same function, which counts its cost and does not take a symbol's spelling for its value. */
function metered(func: CelFunc): CelFunc {
  const { name } = func;
  function call(id: number, target: CelValue | undefined, args: CelValue[]): CelResult | undefined {
    if (meter.left < 0) return celError(tooCostly);
    const result = func.call(id, target, args);
    if (result === undefined) return undefined;
    const given = target === undefined ? args : [target, ...args];
    meter.left -= costOf(name, given);
    const joinsLists = name === '_+_' && isCelList(result);
    if (!meter.hasUnknowns || joinsLists || isCelError(result) || !given.some(isSymbolic)) return result;
    return symbolicAnswer(name, given, result) ?? celError('it turns on a value that is unknown until apply');
  }
  return Object.create(func, { call: { value: call } }) as CelFunc;
}

const { BOOL, DYN, INT, STRING } = CelScalar;

export const environment = celEnv({
  funcs: [
    ...[...plainEnvironment.funcs].map(metered),
    celFunc(guards.field, [DYN, STRING], DYN, (value, name) => {
      if (value === unknownValue) throw new Error(`${name} is not known`);
      return value;
    }),
    celFunc(guards.loop, [BOOL, INT], BOOL, (goesOn, cost) => {
      meter.left -= Number(cost);
      if (meter.left < 0) throw new Error(tooCostly);
      return goesOn;
    }),
  ],
});
