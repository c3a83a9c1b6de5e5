import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';

/** UTF-8, or what the file's byte-order mark says. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** The same, for a file that comes in chunks. */
export function streamDecoder(): (chunk: Uint8Array) => string {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  return (chunk) =>
    (decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8')).decode(chunk, { stream: true });
}
