import * as z from 'zod';
import { UserError } from '@/lib/util/user-error';
import { messageOf, oneLine } from '@/lib/util/words';
import { csvRows } from './formats/csv';
import { jsonLines, spreadJson } from './formats/json';
import type { OnRecord, Parser } from './formats/parser';
import { yamlDocuments } from './formats/yaml';
import { eachLine, type Source } from './lines';

/** Uploads and standard input have no file name, so the first line tells the format. */
function parserFor(first: string, line: number, onRecord: OnRecord): Parser {
  // An empty page is on one line, however the pages after it are indented.
  if (first.startsWith('{') && first.endsWith('}') && first !== '{}') return jsonLines(onRecord);
  if (/^[[{]/.test(first)) return spreadJson(onRecord, line);
  if (/^(---|#|%YAML|(- +)?["']?[a-z]\w*["']?:(\s|$))/.test(first)) return yamlDocuments(onRecord);
  if (/(^|,) *"?logName"? *(,|$)/.test(first)) return csvRows(onRecord);
  throw new UserError(
    'It is not JSON, YAML, or comma-separated values with a logName column in the first line. ' +
      'Make the right file with gcloud asset export, or with gcloud logging read --format=json.',
  );
}

function reasonOf(error: unknown): string {
  if (error instanceof RangeError && /call stack/.test(error.message)) return 'it is nested too deeply';
  const [issue] = error instanceof z.ZodError ? error.issues : [];
  return oneLine(issue ? `${issue.path.join('.')}: ${issue.message}` : messageOf(error));
}

/** Hands on each record of a file. What `take` throws is reported with the record's line. Gives the unzipped size. */
export async function eachRecord(source: Source, take: (record: unknown) => void): Promise<number> {
  const onRecord: OnRecord = (record, line) => {
    try {
      take(record);
    } catch (error) {
      throw new UserError(`Line ${line} cannot be used: ${reasonOf(error)}.`);
    }
  };
  let parser: Parser | undefined;
  const size = await eachLine(source, {
    write(text, line) {
      if (!parser && text.trim()) parser = parserFor(text.trim(), line, onRecord);
      parser?.write(text, line);
    },
    writeText(text, line) {
      // BigQuery prints a whole table on one line.
      if (!parser && /^\s*\[/.test(text)) parser = parserFor('[', line, onRecord);
      parser?.writeText?.(text);
      return Boolean(parser?.writeText);
    },
  });
  if (!parser) throw new UserError('It is empty.');
  parser.end();
  return size;
}
