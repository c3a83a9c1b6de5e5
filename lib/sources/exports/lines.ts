import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { streamDecoder } from '@/lib/util/decode';
import { largestExport, megabyte, TooLarge } from '@/lib/util/read-limited';
import { UserError } from '@/lib/util/user-error';
import { messageOf } from '@/lib/util/words';
import { createEmptyLimit } from './formats/empty-limit';

/** A file that is held whole has a size limit. One that streams has the same limit on each line. */
export type Source = Uint8Array | AsyncIterable<Uint8Array>;

interface LineReader {
  write(text: string, line: number): void;
  /** Is first offered each chunk's text, from the start of a line. Once it takes one, it must take the rest. */
  writeText(text: string, line: number): boolean;
}

const gzipSignature = [0x1f, 0x8b];
const emptyLine = /^\s*(\{\s*\},?\s*|---\s*)?$/;
/** Small enough that its text is collected young. */
const chunkSize = 64 * 1024;

async function* chunksIn(source: Source): AsyncGenerator<Uint8Array> {
  if (!(source instanceof Uint8Array)) return yield* source;
  for (let start = 0; start < source.length; start += chunkSize)
    yield source.subarray(start, start + chunkSize);
}

async function* unzipped(source: Source): AsyncGenerator<Uint8Array> {
  const rest = chunksIn(source);
  const first = await rest.next();
  if (first.done) return;
  async function* all(): AsyncGenerator<Uint8Array> {
    yield first.value as Uint8Array;
    yield* rest;
  }
  if (gzipSignature.some((byte, index) => first.value[index] !== byte)) return yield* all();
  try {
    yield* pipeline(all, createGunzip({ chunkSize }), () => undefined) as AsyncIterable<Uint8Array>;
  } catch (error) {
    if (error instanceof Error && 'syscall' in error) throw error;
    throw new UserError(`It is a damaged gzip file: ${messageOf(error)}.`);
  }
}

/** Searching for one character is many times faster than the pattern. */
const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

/** Hands on a file's lines, a chunk at a time, so that it is never held whole as text. Gives its unzipped size. */
export async function eachLine(source: Source, reader: LineReader): Promise<number> {
  const decode = streamDecoder();
  const emptyLimit = createEmptyLimit();
  let [size, line, unfinished, endedInReturn] = [0, 0, '', false];

  function finish(text: string): void {
    if (emptyLine.test(text)) emptyLimit.addEmpty();
    else emptyLimit.addFilled(1);
    reader.write(text, ++line);
  }

  for await (const chunk of unzipped(source)) {
    size += chunk.length;
    if (source instanceof Uint8Array && size > largestExport) throw new TooLarge(largestExport);
    if (unfinished.length > largestExport)
      throw new UserError(`Line ${line + 1} is over the limit of ${largestExport / megabyte} MB.`);
    const decoded = decode(chunk);
    const text = withLineFeeds(decoded.slice(Number(endedInReturn && decoded[0] === '\n')));
    endedInReturn = decoded.endsWith('\r');
    // Offering a long line again with each chunk would copy it each time.
    if (unfinished.length <= chunkSize && reader.writeText(unfinished + text, line + 1)) {
      unfinished = '';
      continue;
    }
    const [first = '', ...others] = text.split('\n');
    unfinished += first;
    for (const next of others) {
      finish(unfinished);
      unfinished = next;
    }
  }
  if (unfinished) finish(unfinished);
  return size;
}
