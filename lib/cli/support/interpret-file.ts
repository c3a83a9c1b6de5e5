import { readDocument } from '@/lib/terraform/read-document';
import { largestFile } from '@/lib/util/read-limited';
import { namingFile, readBytes } from './read-file';

/** For a plan, state or policy file, in JSON or YAML. */
export function interpretFile<Result>(
  path: string,
  interpret: (document: unknown) => Result,
): Promise<Result> {
  return namingFile(path, async () => interpret(readDocument(await readBytes(path, largestFile))));
}
