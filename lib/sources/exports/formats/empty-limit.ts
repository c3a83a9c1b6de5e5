import { UserError } from '@/lib/util/user-error';

/** Beyond one for each line that holds something. */
const mostEmptyLines = 1_000_000;

interface EmptyLimit {
  /** An empty page or YAML document holds no more than a blank line, and takes longer to read. */
  addEmpty(): void;
  addFilled(lines: number): void;
}

/** A small zipped file can unzip to minutes' worth of nothing. */
export function createEmptyLimit(): EmptyLimit {
  let allowed = mostEmptyLines;
  return {
    addEmpty() {
      if (--allowed < 0) throw new UserError('It holds little but empty lines.');
    },
    addFilled(lines) {
      allowed += lines;
    },
  };
}
