import { createReadStream, statSync } from 'node:fs';
import { readLimited } from '@/lib/util/read-limited';
import { UserError } from '@/lib/util/user-error';

export function fileLabel(path: string): string {
  return path === '-' ? 'Standard input' : path;
}

/** Reads a user's file, or standard input for `-`. */
export function readBytes(path: string, limit: number): Promise<Buffer> {
  if (path === '-') return readLimited(process.stdin, limit);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UserError('There is no such file. Check the path.');
  if (stats.isDirectory()) throw new UserError('It is a directory. Name the files in it.');
  return readLimited(createReadStream(path), limit, stats.size);
}

/** The same, for a file of any size. */
export function readStream(path: string): AsyncIterable<Uint8Array> {
  return path === '-' ? process.stdin : createReadStream(path);
}

/** Any fault is reported with the file's name. */
export async function namingFile<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof UserError) && !(error instanceof Error && 'syscall' in error)) throw error;
    throw new UserError(`${fileLabel(path)}: ${error.message}`);
  }
}
