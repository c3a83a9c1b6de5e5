import { LineCounter, parseAllDocuments } from 'yaml';
import { storableJson } from '@/lib/util/storable-json';
import { UserError } from '@/lib/util/user-error';
import { messageOf } from '@/lib/util/words';
import { firstFault, tooManyAliases, yamlOptions } from '@/lib/util/yaml';
import { readJson, tooDeep } from './read-json';

/** YAML is far slower to parse, and no policy comes near this. */
const longestYaml = 4 * 2 ** 20;

function parseYaml(text: string): unknown[] {
  if (text.length > longestYaml) throw new UserError('It is not JSON, and YAML is read only up to 4 MB.');
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, { ...yamlOptions, lineCounter });
  const fault = documents.map(firstFault).find(Boolean);
  if (fault?.message === tooManyAliases) throw new UserError(`${tooManyAliases}.`);
  if (fault?.code === 'RESOURCE_EXHAUSTION') throw new UserError(tooDeep);
  if (fault)
    throw new UserError(`It is neither JSON nor YAML: see line ${lineCounter.linePos(fault.pos[0]).line}.`);
  try {
    const values = documents.map((document): unknown => document.toJS()).filter((value) => value !== null);
    return JSON.parse(storableJson(JSON.stringify(values))) as unknown[];
  } catch (error) {
    throw new UserError(`Its YAML cannot be read: ${messageOf(error)}`);
  }
}

/** JSON or YAML. */
export function readDocument(bytes: Uint8Array): unknown {
  return readJson(bytes, parseYaml);
}
