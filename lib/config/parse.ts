import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { type Config, configSchema, selectingKeys } from '@/lib/api/config';
import { emptyValueRefusal } from '@/lib/api/fields';
import { checkExample } from '@/lib/api/own-checks';
import { HttpError } from '@/lib/api/problem';
import type { Selector } from '@/lib/core/rules';
import { decodeText } from '@/lib/util/decode';
import { didYouMean } from '@/lib/util/did-you-mean';
import { megabyte } from '@/lib/util/read-limited';
import { messageOf, oneLine } from '@/lib/util/words';
import { firstFault, yamlOptions } from '@/lib/util/yaml';
import { plainFaults } from '@/lib/util/plain-faults';

export const largestConfig = megabyte;
const mostFaults = 20;

export type Path = PropertyKey[];

export interface ConfigFile {
  config: Config;
  /** A remark about one value, behind its line and path. */
  at(path: Path, remark: string): string;
}

/** The line of a key, or else of the nearest thing around it that the file has. */
function lineOf(document: Document, lines: LineCounter, path: Path): number {
  const parent: unknown = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  if (isNode(node) && node.range) return lines.linePos(node.range[0]).line;
  return path.length ? lineOf(document, lines, path.slice(0, -1)) : 1;
}

function keysAt([section, , inner]: Path): string[] {
  if (inner === 'examples') return Object.keys(checkExample.shape);
  const list = configSchema.shape[section as 'audit']?.unwrap();
  return Object.keys((list?.element ?? configSchema).shape);
}

function faultsOf(issue: z.core.$ZodIssue, { at }: Pick<ConfigFile, 'at'>): string[] {
  const { path, message } = issue;
  if (issue.code !== 'unrecognized_keys') return [at(path, `${message}.`)];
  return issue.keys
    .slice(0, mostFaults)
    .map((key) => at([...path, key], `is no key of the configuration.${didYouMean(key, keysAt(path))}`));
}

export function refusal(faults: string[], status = 422): HttpError {
  return new HttpError(status, [...faults.slice(0, mostFaults), 'Nothing was applied.'].join('\n'));
}

/** YAML, of which JSON is a part. */
export function parseConfig(bytes: Uint8Array): ConfigFile {
  const lineCounter = new LineCounter();
  // YAML lets a lone carriage return end a line, but the library does not.
  const document = parseDocument(decodeText(bytes).replace(/\r(?!\n)/g, '\n'), {
    ...yamlOptions,
    lineCounter,
    merge: true,
  });
  const fault = firstFault(document);
  if (fault) {
    const reason = fault.code === 'RESOURCE_EXHAUSTION' ? 'It is nested too deeply' : oneLine(fault.message);
    throw refusal([`Line ${lineCounter.linePos(fault.pos[0]).line}: ${reason}.`]);
  }
  let value: unknown;
  try {
    value = document.toJS();
  } catch (error) {
    throw refusal([`Its YAML cannot be read: ${oneLine(messageOf(error))}.`]);
  }
  // More likely a slip than a wish to drop every rule.
  if (value === null) throw refusal(['It is empty. To remove the configuration, apply {}.']);

  function at(path: Path, remark: string): string {
    const name = path
      .map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`))
      .join('')
      .slice(1);
    return oneLine(`Line ${lineOf(document, lineCounter, path)}, ${name || 'the top level'}: ${remark}`);
  }
  const { data: config, error } = configSchema.safeParse(value, { error: plainFaults });
  if (error) {
    const faults = error.issues.slice(0, mostFaults).flatMap((issue) => faultsOf(issue, { at }));
    const hasUnknownKey = error.issues.some(({ code }) => code === 'unrecognized_keys');
    throw refusal(faults, hasUnknownKey ? 400 : undefined);
  }
  const faults = selectingKeys.flatMap((key) =>
    (config[key] ?? []).flatMap(({ label }: Selector, index) =>
      key !== 'webhooks' && label?.endsWith('=') ? at([key, index, 'label'], `${emptyValueRefusal}.`) : [],
    ),
  );
  if (faults.length) throw refusal(faults);
  return { config, at };
}
