import { decodeText } from '@/lib/util/decode';
import { storableJson } from '@/lib/util/storable-json';
import { UserError } from '@/lib/util/user-error';
import { messageOf } from '@/lib/util/words';
import { isTerragruntLog, terraformOutput } from './terragrunt';

const showPlan = 'terraform plan -out=tfplan && terraform show -json tfplan > plan.json';
/** Far past any real file, and far short of what would overflow the stack. */
const deepest = 200;
export const tooDeep = `It is nested more than ${deepest} levels deep, which no plan, state or policy is.`;

const wrongFiles: [RegExp, string][] = [
  [/^\s*$/, 'It is empty.'],
  [
    /^PK\p{Cc}{2}/u,
    'It is a binary Terraform plan. Make the right file with: terraform show -json PLANFILE > plan.json',
  ],
  [
    /^\s*\{[^\n]*"@level"/,
    `It is the message stream of terraform plan -json, which lacks the values. Make the right file with: ${showPlan}`,
  ],
  [
    /^\s*(time=\S+ level=|\{"time":"[^"]*", ?"level":)/,
    'It is a Terragrunt log in the JSON or key-value format. Make the right file with: terragrunt --log-disable show -json',
  ],
  [
    /^\s*\[command\]/,
    'It begins with the command line that a CI wrapper printed. Set terraform_wrapper: false, or call terraform-bin, so that it holds the JSON alone.',
  ],
  [
    /^(?!\s*[[{]\s*["{\]])[^]*?(will perform the following actions|No changes\.|Refreshing state\.\.\.|Plan:\S* \d+ to add)/,
    `It is the text of a plan, which leaves values out. Make the right file with: ${showPlan}`,
  ],
];

function parseJson(text: string, linesBefore: () => number): unknown {
  try {
    return JSON.parse(storableJson(text));
  } catch (error) {
    // The parser's message may quote the file, which can hold secrets.
    const position = Number(/position (\d+)/.exec(messageOf(error))?.[1] ?? NaN);
    const cutShort = /end of JSON|Unterminated/.test(messageOf(error)) || position >= text.trimEnd().length;
    if (cutShort)
      throw new UserError('Its JSON is truncated: it ends too early. Make or copy the file again.');
    throw new UserError(
      `It is not valid JSON${position ? `, at line ${linesBefore() + text.slice(0, position).split('\n').length}` : ''}.`,
    );
  }
}

/** One value, or several objects in a row. No single value has one object straight after another. */
function parseJsonValues(text: string): unknown[] {
  const starts = [0, ...[...text.matchAll(/\}\s*\n\{/g)].map(({ index, 0: gap }) => index + gap.length - 1)];
  return starts.map((start, index) =>
    parseJson(text.slice(start, starts[index + 1]), () => text.slice(0, start).split('\n').length - 1),
  );
}

function isDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeper(inner, levels - 1));
}

function refuseOther(): never {
  throw new UserError(`It is not JSON. Make the right file with: ${showPlan}`);
}

/** A list, if it holds several documents. A file that is easily mistaken for the right one is named. */
export function readJson(bytes: Uint8Array, parseOther: (text: string) => unknown[] = refuseOther): unknown {
  const decoded = decodeText(bytes);
  const text = isTerragruntLog(decoded) ? terraformOutput(decoded) : decoded;
  const head = text.slice(0, 2 ** 20);
  const wrong = wrongFiles.find(([pattern]) => pattern.test(head));
  if (wrong) throw new UserError(wrong[1]);
  const values = /^\s*[[{]/.test(head) ? parseJsonValues(text) : parseOther(text);
  if (values.some((value) => isDeeper(value, deepest))) throw new UserError(tooDeep);
  return values.length === 1 ? values[0] : values;
}
