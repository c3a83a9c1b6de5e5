import { addressSet, allIpv4, publicPart } from '@/lib/core/net/addresses';
import { intersect, overlaps, type SpanSet, subtract } from '@/lib/core/net/spans';
import { trafficSet } from '@/lib/core/net/traffic';

const sensitiveServices = Object.entries({
  SSH: ['tcp/22'],
  Telnet: ['tcp/23'],
  RDP: ['tcp/3389', 'udp/3389'],
  VNC: ['tcp/5900'],
  WinRM: ['tcp/5985-5986'],
  SMB: ['tcp/445'],
  Docker: ['tcp/2375-2376'],
  etcd: ['tcp/2379-2380'],
  kubelet: ['tcp/10250'],
  'SQL Server': ['tcp/1433'],
  Oracle: ['tcp/1521', 'tcp/2483-2484'],
  MySQL: ['tcp/3306'],
  PostgreSQL: ['tcp/5432'],
  CouchDB: ['tcp/5984'],
  Redis: ['tcp/6379'],
  Cassandra: ['tcp/9042'],
  Elasticsearch: ['tcp/9200', 'tcp/9300'],
  Memcached: ['tcp/11211', 'udp/11211'],
  MongoDB: ['tcp/27017-27019'],
}).map(([name, ports]) => ({ name, ports, traffic: trafficSet(ports) }));

/** Remote administration and databases. */
export const sensitiveTraffic = trafficSet(sensitiveServices.flatMap(({ ports }) => ports));

export function servicesOn(traffic: SpanSet): string[] {
  return sensitiveServices.filter((service) => overlaps(traffic, service.traffic)).map(({ name }) => name);
}

export const iapRange = '35.235.240.0/20';

/** Only Google sends from these: IAP's tunnels, the health checks and the load balancers' proxies. */
export const googleAddresses = addressSet([
  ...[iapRange, '2600:2d00:1:7::/64', '35.191.0.0/16', '130.211.0.0/22', '209.85.152.0/22'],
  ...['209.85.204.0/22', '136.124.104.0/21', '2600:2d00:1:b029::/64', '2600:2d00:1:1::/64'],
  ...['2600:1901:8001::/48', '2600:1904:7::/48', '2600:1904:8::/48'],
  // Google's lb-internal module admits health checks from here. It is not among the ranges that customers get.
  '34.124.104.0/22',
]);

/** The addresses from which a stranger could send. */
export function strangersIn(addresses: SpanSet): SpanSet {
  return subtract(publicPart(addresses), googleAddresses);
}

const families: SpanSet[] = [[allIpv4], addressSet(['2000::/3'])];

function sizeOf(set: SpanSet): bigint {
  return set.reduce((sum, [first, last]) => sum + last - first + 1n, 0n);
}

/** Half of either family counts, since leaving out some ranges does not keep the internet out. */
export function isInternet(addresses: SpanSet): boolean {
  return families.some((family) => sizeOf(intersect(addresses, family)) * 2n >= sizeOf(family));
}
