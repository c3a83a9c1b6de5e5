import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '@/lib/version';
import { dev, failOn, folder, json, label, markdown, server, token } from '@/lib/cli/support/options';
import { withPlanOptions } from '@/lib/cli/support/plan-options';
import { runProgram } from './support/run-program';

type Run<Args extends unknown[]> = (...args: Args) => Promise<number>;

/** Each command is loaded only when it runs, so that none pays for another's imports. */
function lazily<Name extends string, Args extends unknown[]>(
  load: () => Promise<Record<NoInfer<Name>, Run<Args>>>,
  name: Name,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    process.exitCode = await (await load())[name](...args);
  };
}

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function addArmorCommands(armor: Command): void {
  const load = (): Promise<typeof import('./commands/armor')> => import('./commands/armor');
  const policy = (): Option => new Option('--policy <name>', 'only this policy, where a file holds several');
  armor
    .command('plan <file>')
    .description('review the output of terraform show -json PLANFILE; - is standard input')
    .addOption(json())
    .addOption(markdown())
    .addOption(failOn())
    .action(lazily(load, 'plan'));
  armor
    .command('diff <before> <after>')
    .description('compare two policy files, states or plans by meaning')
    .addOption(policy())
    .addOption(json())
    .addOption(markdown())
    .addOption(failOn())
    .action(lazily(load, 'diff'));
  armor
    .command('simulate <file>')
    .description('show what a policy would do with a request')
    .requiredOption('--ip <address>', "the client's address")
    .option('--method <method>', 'the method', 'GET')
    .option('--path <path>', 'the path', '/')
    .option('--query <query>', 'the query string')
    .option('--header <header>', '"NAME: VALUE"; may be repeated', repeated)
    .option('--region <code>', "the client's country, such as US")
    .addOption(policy())
    .addOption(json())
    .action(lazily(load, 'simulateRequest'));
  armor
    .command('replay <policy> <logs...>')
    .description('run logged requests through a policy file, state or plan; - is standard input')
    .addOption(policy())
    .option('--current <file>', 'the policy that made the log, which settles more requests')
    .option('--backend <name>', "also this backend's requests; may be repeated", repeated)
    .option('--sample-rate <share>', 'the share of requests that was logged, such as 0.1')
    .addOption(json())
    .action(lazily(() => import('./commands/armor-replay'), 'replay'));
}

function addBaselineCommands(baseline: Command): void {
  const load = (): Promise<typeof import('./commands/baseline')> => import('./commands/baseline');
  baseline
    .command('set <name> <file>')
    .description('upload a state; - is standard input')
    .addOption(json())
    .action(lazily(load, 'set'));
  baseline
    .command('list')
    .description('show each state and its drift')
    .addOption(json())
    .action(lazily(load, 'list'));
  baseline
    .command('remove <name>')
    .description('stop comparing with a state')
    .addOption(json())
    .action(lazily(load, 'remove'));
}

/** A second value would silently replace the first. */
function onlyOnce(value: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('It can be given only once.');
  return value;
}

function addTokenCommands(tokens: Command): void {
  const load = (): Promise<typeof import('./commands/token')> => import('./commands/token');
  tokens
    .command('create')
    .description('print a new token')
    .addOption(
      new Option('--role <role>', 'what it may do')
        .choices(['viewer', 'maintainer', 'ci', 'admin'])
        .makeOptionMandatory(),
    )
    .option('--name <name>', 'who or what will use it')
    .option('--label <key=value>', 'limit it to the projects with this label', onlyOnce)
    .option('--folder <folders/N>', 'limit it to the projects under this folder', onlyOnce)
    .option('--expires <days>', 'how long it lasts, such as 90d')
    .action(lazily(load, 'create'));
  tokens.command('list').description('list the tokens').addOption(json()).action(lazily(load, 'list'));
  tokens.command('revoke <id>').description('revoke a token').action(lazily(load, 'revoke'));
}

function addConfigCommands(config: Command): void {
  const load = (): Promise<typeof import('./commands/config')> => import('./commands/config');
  config
    .command('apply <file>')
    .description('replace the configuration with a YAML or JSON file; - is standard input')
    .option('--dry-run', 'only say which findings would open and close')
    .addOption(json())
    .action(lazily(load, 'apply'));
  config.command('schema').description("print the file's JSON Schema").action(lazily(load, 'schema'));
}

function addEventsCommand(events: Command): void {
  events
    .description('print the feed of changes and findings as JSON lines, oldest first')
    .option('--after <id>', 'the last id that was read, or latest')
    .option('--follow', 'keep printing events as they come')
    .option('--updates', 'also mutes, their ends, and new severities')
    .addOption(folder())
    .addOption(label())
    .addOption(new Option('--format <format>', 'the shape of each').choices(['json', 'ocsf']).default('json'))
    .addOption(json().hideHelp())
    .action(lazily(() => import('./commands/events'), 'run'));
}

function addReviewCommands(program: Command): void {
  withPlanOptions(program.command('plan'), 0)
    .addOption(server())
    .action(lazily(() => import('./commands/plan'), 'run'));
  program
    .command('approve <review>')
    .description("approve a recorded review's blockers, by its id")
    .requiredOption('--reason <text>', 'why the harm is meant')
    .option('--expires <days>', 'how long it lasts; 7d unless given')
    .addOption(server())
    .addOption(token())
    .addOption(json())
    .action(lazily(() => import('./commands/approve'), 'run'));
}

function addGrantsCommand(grants: Command): void {
  grants
    .description('print who holds what, since when, and who granted it')
    .option('--project <id>', 'only this project, with what it inherits')
    .addOption(folder())
    .addOption(label())
    .option('--member <member>', 'only this member, with or without its prefix')
    .option('--role <role>', 'only this role')
    .option('--permission <permission>', 'only the roles that hold this permission')
    .option('--at <instant>', 'as it was at this date or RFC 3339 instant')
    .option('--changed-since <instant>', 'also the grants removed since then, with each change marked')
    .addOption(json())
    .addOption(new Option('--csv', 'print a review for a spreadsheet').conflicts('json'))
    .action(lazily(() => import('./commands/grants'), 'run'));
}

function createProgram(): Command {
  const program = new Command('plumbline')
    .description('A read-only dashboard for Google Cloud governance posture')
    .version(version);
  program
    .command('serve')
    .description('run the database, the worker and the dashboard')
    .addOption(dev())
    .action(lazily(() => import('./commands/serve'), 'run'));
  program
    .command('demo')
    .description('serve a simulated organization, with no credentials')
    .option('--large', 'a landing zone of 800 projects and 20 teams')
    .addOption(dev())
    .action(lazily(() => import('./commands/demo'), 'run'));
  program
    .command('worker')
    .description('run a worker alone')
    .action(lazily(() => import('./commands/worker'), 'run'));
  program
    .command('poll')
    .description('read Google Cloud once and print what changed')
    .addOption(json())
    .addOption(failOn())
    .action(lazily(() => import('./commands/poll'), 'run'));
  program
    .command('import <files...>')
    .description('take in Asset Inventory exports and the output of gcloud logging read')
    .option('--force', 'take an export that seems older than the last, or that would delete most of a kind')
    .addOption(json())
    .addOption(failOn())
    .action(lazily(() => import('./commands/import'), 'run'));
  addReviewCommands(program);
  program
    .command('findings')
    .description('print the findings of the last poll')
    .option('--project <id>', 'only this project, by id or number')
    .addOption(folder())
    .addOption(label())
    .option('--check <id>', 'only this check')
    .addOption(
      new Option('--state <state>', 'which findings').choices(['open', 'muted', 'resolved']).default('open'),
    )
    .addOption(json())
    .addOption(
      new Option('--format <format>', 'print a line of OCSF for each').choices(['ocsf']).conflicts('json'),
    )
    .addOption(failOn())
    .action(lazily(() => import('./commands/findings'), 'run'));
  addEventsCommand(program.command('events'));
  addGrantsCommand(program.command('grants'));
  program
    .command('fixes [id]')
    .description('print the edits that close the open findings, or the steps of one')
    .option('--project <id>', 'only this project, by id or number')
    .addOption(folder())
    .addOption(label())
    .addOption(json())
    .addOption(failOn())
    .action(lazily(() => import('./commands/fixes'), 'run'));
  program
    .command('report')
    .description('make, store and print a report on the last seven days')
    .addOption(folder())
    .addOption(label())
    .addOption(
      new Option('--format <format>', 'what to print').choices(['md', 'html', 'csv', 'json']).default('md'),
    )
    .option('--send', 'also mail it, and send it to the webhooks that ask for reports')
    .addOption(json())
    .action(lazily(() => import('./commands/report'), 'run'));
  program
    .command('doctor')
    .description('try every read, and say what is missing and how to fix it')
    .addOption(json())
    .action(lazily(() => import('./commands/doctor'), 'run'));
  addConfigCommands(program.command('config').description("apply the organization's own rules"));
  addTokenCommands(program.command('token').description('manage API tokens'));
  addArmorCommands(
    program.command('armor').description('work on Cloud Armor files, with no database or credentials'),
  );
  addBaselineCommands(program.command('baseline').description('compare each poll with a Terraform state'));
  return program;
}

export const main = (argv: string[]): Promise<void> => runProgram(createProgram(), argv);
