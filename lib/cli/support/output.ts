import { indent, type Fix } from '@/lib/core/fix';
import type { Severity } from '@/lib/core/severity';
import { printable } from '@/lib/util/printable';
import { oneLine } from '@/lib/util/words';

export function printJson(value: unknown): void {
  console.log(printable(JSON.stringify(value, null, 2)));
}

export function severityLine(severity: Severity, ...columns: string[]): string {
  return printable([severity.padEnd(8), ...columns.map(oneLine)].join('  '));
}

export function fixLines({ summary, notes, steps }: Fix): string[] {
  const commands = steps.filter(({ tool }) => tool === 'gcloud').flatMap(({ code }) => code.split('\n'));
  return [`Fix: ${summary}`, ...indent(commands), ...notes].map(printable);
}

/** Tells someone at a terminal what the wait is for, where there is nothing to count. */
export function showActivity(activity: string): void {
  if (process.stderr.isTTY) console.error(printable(`${activity}…`));
}

interface Progress {
  update(done: number, total: number): void;
  end(): void;
}

/** On standard error: one rewritten line on a terminal, and a line every few seconds in a log. */
export function showProgress(verb: string): Progress {
  const { stderr } = process;
  let [shown, latest, shownAt] = ['', '', -Infinity];
  function write(): void {
    if (latest !== shown) stderr.write(stderr.isTTY ? `\r${latest}` : `${latest}\n`);
    [shown, shownAt] = [latest, performance.now()];
  }
  return {
    update(done, total) {
      if (total) latest = `${verb} ${done} of ${total} projects`;
      if (total && (stderr.isTTY || performance.now() - shownAt > 5000)) write();
    },
    end() {
      write();
      if (stderr.isTTY && shown) stderr.write('\n');
    },
  };
}
