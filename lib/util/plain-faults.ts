import type * as z from 'zod';

const sorts: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of fields',
  record: 'a set of fields',
};

const units: Record<string, string> = { string: ' characters', array: ' items' };

function boundWords(origin: string, relation: string, bound: number | bigint): string {
  return `must ${origin in units ? 'have' : 'be'} ${relation} ${bound}${units[origin] ?? ''}`;
}

/** Words that follow a field's name, in place of Zod's own. A schema's own message still wins. */
export const plainFaults: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined && /^invalid_(type|value)$/.test(issue.code)) return 'is missing';
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${sorts[issue.expected] ?? `a ${issue.expected}`}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'too_small':
      return issue.origin in units && issue.minimum === 1
        ? 'must not be empty'
        : boundWords(issue.origin, issue.inclusive ? 'at least' : 'more than', issue.minimum);
    case 'too_big':
      return boundWords(issue.origin, issue.inclusive ? 'at most' : 'less than', issue.maximum);
    default:
      return undefined;
  }
};
