import { unparse } from '@bufbuild/cel';
import { memoize } from '@/lib/util/memoize';
import { parseTree } from './parse';

export type Expr = ReturnType<typeof parseTree>['expr'];
export type Call = Extract<Expr['exprKind'], { case: 'callExpr' }>['value'];

export interface Parsed {
  /** Shared among callers, so not to be altered. */
  expr: Expr;
  text: string;
  /** Any part of the expression, in canonical text. */
  print(part: Expr): string;
}

/** Several times Google's own limit. Parsing time grows faster than length. */
const longestExpression = 16_384;

export const parseExpression = memoize((source): Parsed | undefined => {
  if (source.length > longestExpression) return undefined;
  try {
    const parsed = parseTree(source);
    return { expr: parsed.expr, text: unparse(parsed), print: (expr) => unparse({ ...parsed, expr }) };
  } catch {
    return undefined;
  }
});

export function callOf({ exprKind }: Expr): Call | undefined {
  return exprKind.case === 'callExpr' ? exprKind.value : undefined;
}

export function stringOf(expr: Expr | undefined): string | undefined {
  const constant = expr?.exprKind.case === 'constExpr' ? expr.exprKind.value.constantKind : undefined;
  return constant?.case === 'stringValue' ? constant.value : undefined;
}

/** The dotted name that an expression is, such as `origin.ip`. */
export function nameOf({ exprKind }: Expr): string | undefined {
  if (exprKind.case === 'identExpr') return exprKind.value.name;
  if (exprKind.case !== 'selectExpr' || exprKind.value.testOnly) return undefined;
  const owner = exprKind.value.operand && nameOf(exprKind.value.operand);
  return owner && `${owner}.${exprKind.value.field}`;
}

/** The expressions directly within one. */
export function partsOf({ exprKind }: Expr): Expr[] {
  switch (exprKind.case) {
    case 'callExpr':
      return [exprKind.value.target ?? [], exprKind.value.args].flat();
    case 'selectExpr':
      return [exprKind.value.operand ?? []].flat();
    case 'listExpr':
      return exprKind.value.elements;
    case 'structExpr':
      return exprKind.value.entries.flatMap(({ keyKind, value }) =>
        [keyKind.case === 'mapKey' ? keyKind.value : [], value ?? []].flat(),
      );
    case 'comprehensionExpr':
      return [exprKind.value.iterRange ?? [], exprKind.value.loopStep ?? []].flat();
    default:
      return [];
  }
}
