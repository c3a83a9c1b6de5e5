import { expect, it } from 'vitest';
import { parseConfig } from '@/lib/config/parse';

const parse = (text, encoding) => parseConfig(Buffer.from(text, encoding)).config;
const config = { ownerLabel: 'team', audit: [{ label: 'env=prod', logTypes: ['DATA_READ'] }] };
const yaml = 'ownerLabel: team # who\naudit:\n  - label: env=prod\n    logTypes: [DATA_READ]\n';

it.each([
  ['YAML', yaml],
  ['YAML from Windows', `\ufeff---\r\n${yaml.replaceAll('\n', '\r\n')}`],
  ['UTF-16', `\ufeff${yaml}`, 'utf16le'],
  ['JSON with tabs', JSON.stringify(config, null, '\t')],
])('reads %s', (_, text, encoding) => {
  expect(parse(text, encoding)).toEqual(config);
});

it.each([
  [
    yaml.replace('label:', 'lable:'),
    'Line 3, audit[0].lable: is no key of the configuration. Did you mean label?',
  ],
  [yaml.replace('audit', 'audits'), 'Line 2, audits: is no key of the configuration. Did you mean audit?'],
  [
    yaml.replace('DATA_READ', 'DATA_REED'),
    'Line 4, audit[0].logTypes[0]: must be one of ADMIN_READ, DATA_READ, DATA_WRITE',
  ],
  [yaml.replace(/ +logTypes.*/, ''), 'Line 3, audit[0].logTypes: is missing.'],
  ['retention:\n  - { days: 0 }', 'Line 2, retention[0].days: must be at least 1'],
  ['audit:\n  - folder: 42x\n    logTypes: []', 'Line 2, audit[0].folder: must be folders/N'],
  ['webhooks:\n  - { name: a, urlFromEnv: DATABASE_URL }', 'begins with PLUMBLINE_HOOK_'],
  [`${yaml}ownerLabel: owner`, 'Line 5: Map keys must be unique'],
  [`${yaml}---\n${yaml}`, 'Line 5: Source contains multiple documents'],
  ['audit:', 'Line 1, audit: must be a list'],
  ['# nothing', 'It is empty'],
  ['- a', 'Line 1, the top level'],
  ['ownerLabel: "a\\0"', 'NUL'],
  ['ownerLabel: *nowhere', 'Unresolved alias'],
  ['['.repeat(20_000), 'Line 1: It is nested too deeply.\nNothing was applied'],
])('refuses bad file %#, and says where', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});
