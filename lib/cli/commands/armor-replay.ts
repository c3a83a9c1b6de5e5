import { createReplayer, type Proposal } from '@/lib/areas/armor/model/replay';
import { replayAsText } from '@/lib/areas/armor/model/traffic-text';
import { exitCodes } from '@/lib/cli/support/exit-codes';
import { printJson } from '@/lib/cli/support/output';
import { interpretFile } from '@/lib/cli/support/interpret-file';
import { namingFile, readStream } from '@/lib/cli/support/read-file';
import { eachRequestEntry } from '@/lib/sources/exports/requests';
import { policiesIn } from '@/lib/areas/armor/terraform/policy-file';
import { chooseProposal, proposalsIn, withCurrent } from '@/lib/areas/armor/terraform/proposals';
import { UserError } from '@/lib/util/user-error';
import { listOf, oneLine, plural } from '@/lib/util/words';

interface Options {
  json?: boolean;
  policy?: string;
  current?: string;
  backend?: string[];
  sampleRate?: string;
}

function parseRate(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (Number(text) > 0 && Number(text) <= 1) return Number(text);
  throw new UserError('--sample-rate must be above 0 and at most 1, such as 0.1.');
}

function readCurrent(file: string, proposal: Proposal): Promise<Proposal> {
  return interpretFile(file, (document) => {
    const all = policiesIn(document).map((named) => ({ ...named, backends: proposal.backends }));
    const name = all.length > 1 ? proposal.policy.name : undefined;
    return withCurrent(proposal, chooseProposal(all, name, 'Give a file with just one.').policy);
  });
}

async function readProposal(file: string, options: Options): Promise<Proposal> {
  const sampleRate = parseRate(options.sampleRate);
  const given = await interpretFile(file, (document) =>
    chooseProposal(proposalsIn(document), options.policy, 'Choose one with --policy.'),
  );
  const proposal = options.current ? await readCurrent(options.current, given) : given;
  if (proposal.policy.partial)
    throw new UserError(
      `The plan holds only some rules of ${proposal.policy.name}. Give the live policy with --current.`,
    );
  const named = (options.backend ?? []).map((name) => [name, null] as const);
  return { ...proposal, sampleRate, backends: new Map([...named, ...proposal.backends]) };
}

export async function replay(file: string, logs: string[], options: Options): Promise<number> {
  if ([file, options.current, ...logs].filter((path) => path === '-').length > 1)
    throw new UserError('Only one of the files can be standard input.');
  const proposal = await readProposal(file, options);
  const replayer = createReplayer(proposal);
  for (const log of logs) await namingFile(log, () => eachRequestEntry(readStream(log), replayer.add));

  const result = replayer.result();
  if (proposal.current)
    result.notes.push('The log is taken to have been made under the current version of the policy.');
  else if (result.undecided)
    result.notes.push('With --current and the policy that made the log, more can be decided.');
  if (options.json) printJson(result);
  if (!result.requests) {
    const others = replayer.otherPolicies();
    throw new UserError(
      oneLine(`Nothing was replayed: of ${plural(result.skipped, 'record')}, none is a request to ${result.policy} or its backends.
        ${others.length ? `They name ${listOf(others)}.` : ''} To take a backend's requests whatever guards it, give --backend.`),
    );
  }
  if (!options.json) console.log(replayAsText(result));
  if (result.changed.length) return exitCodes.report;
  if (result.undecided * 2 > result.requests)
    throw new UserError(
      `This is not a pass: ${result.undecided.toLocaleString('en')} of ${plural(result.requests, 'request')} cannot be decided.`,
    );
  return exitCodes.quiet;
}
