import * as z from 'zod';
import type { Refusal } from './format';

const replySchema = z.object({ code: z.number() });

/** The collector's codes for what is wrong with a batch itself. */
const batchFaults: Record<number, string> = {
  5: 'it held no data',
  6: 'its format is invalid',
  12: 'an event is missing',
  13: 'an event is blank',
  15: 'its indexed fields are invalid',
};

const setupFaults: Record<number, string> = {
  1: 'The token is disabled',
  2: 'A token is required',
  3: 'The Authorization header is invalid',
  4: 'The token is invalid',
  7: "Incorrect index. Check the token's default index, and those that it allows",
  9: 'Splunk is busy',
  10: 'The data channel is missing',
  11: 'The data channel is invalid',
  16: 'Splunk takes no token in the URL',
  21: 'The token is invalid',
  22: 'The token is disabled',
};

function codeOf(body: string): number {
  try {
    return replySchema.parse(JSON.parse(body)).code;
  } catch {
    return NaN;
  }
}

/** Splunk answers 400 both for a bad batch and for a bad set-up. Only its own word proves the first. */
export function splunkRefusal(status: number, body: string): Refusal {
  const code = codeOf(body);
  const batchFault = batchFaults[code];
  if (batchFault) return { isFinal: status === 400, reason: `Splunk refused the batch, since ${batchFault}` };
  return { isFinal: status === 413, reason: setupFaults[code] };
}
