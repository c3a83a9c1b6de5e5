import * as z from 'zod';
import { selector } from './admin';
import { words } from './config-fields';
import { severity, text } from './fields';

export const mostChecks = 200;

const fieldValues = z.record(z.string(), z.unknown()).optional();

export const checkExample = z.strictObject({
  matches: z.boolean().describe('Whether the expression must be true of it'),
  resource: fieldValues.describe('Fields that are left out are empty'),
  project: fieldValues,
});

export const ownCheck = z.strictObject({
  id: text.regex(
    /^own\.[a-z0-9][a-z0-9._-]{0,79}$/,
    'must be own. and a name in lower case, such as own.no-public-ip',
  ),
  kind: words.describe('What it is about, such as instance or project'),
  ...selector,
  when: words.describe('CEL over resource and project. True opens a finding'),
  severity,
  title: words.max(200),
  remedy: words.optional().describe('What to do about a finding'),
  link: text
    .regex(/^https?:\/\/\S+$/, 'must be a URL')
    .optional()
    .describe('Where to read more'),
  examples: z.array(checkExample).max(20).optional().describe('They are run when the file is applied'),
});

export const override = z.strictObject({
  check: words,
  ...selector,
  severity: z.enum([...severity.options, 'off']),
  reason: words,
});
