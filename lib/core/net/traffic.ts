import { memoize } from '@/lib/util/memoize';
import { sortedSet } from '@/lib/util/sets';
import { covers, type Span, type SpanSet, union } from './spans';

const protocolNumbers = new Map(
  Object.entries({ icmp: 1n, ipip: 4n, tcp: 6n, udp: 17n, esp: 50n, ah: 51n, sctp: 132n }),
);
const protocolNames = new Map([...protocolNumbers].map(([name, number]) => [number, name]));

/** Every protocol's ports lie on one number line, so that traffic is a set of spans. */
const portCount = 65536n;
export const allTraffic: Span = [0n, 256n * portCount - 1n];

/** `all`, `udp`, `58`, `tcp/22` or `tcp/80-90`; undefined for anything else. */
export const parseTraffic = memoize((text): Span | undefined => {
  const [, protocol = '', from, to] = /^(\w+)(?:\/(\d{1,5})(?:-(\d{1,5}))?)?$/.exec(text.toLowerCase()) ?? [];
  if (protocol === 'all' && !from) return allTraffic;
  const number = /^\d{1,3}$/.test(protocol) ? BigInt(protocol) : protocolNumbers.get(protocol);
  const [first, last] = from ? [BigInt(from), BigInt(to ?? from)] : [0n, portCount - 1n];
  if (number === undefined || number > 255n || first > last || last >= portCount) return undefined;
  return [number * portCount + first, number * portCount + last];
});

/** Leaves out what does not parse. */
export function trafficSet(entries: readonly string[]): SpanSet {
  return union(entries.map(parseTraffic).filter((span) => span !== undefined));
}

export function formatTraffic(set: SpanSet): string[] {
  if (covers(set, [allTraffic])) return ['all'];
  const entries: string[] = [];
  for (const [first, last] of set) {
    for (let protocol = first / portCount; protocol <= last / portCount; protocol++) {
      const base = protocol * portCount;
      const from = first > base ? first - base : 0n;
      const to = last < base + portCount ? last - base : portCount - 1n;
      const ports = to - from === portCount - 1n ? '' : from === to ? `/${from}` : `/${from}-${to}`;
      entries.push(`${protocolNames.get(protocol) ?? protocol}${ports}`);
    }
  }
  return entries;
}

/** Equal traffic gives equal lists. What does not parse is kept as text. */
export function canonicalTraffic(entries: readonly { protocol: string; ports: string[] }[]): string[] {
  const written = entries.flatMap(({ protocol, ports }) =>
    ports.length ? ports.map((port) => `${protocol}/${port.trim()}`) : [protocol],
  );
  return [
    ...formatTraffic(trafficSet(written)),
    ...sortedSet(written.filter((entry) => !parseTraffic(entry))),
  ];
}
