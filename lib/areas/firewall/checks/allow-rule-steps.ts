import { type RuleRef, refWords } from '@/lib/areas/firewall/model/clauses';
import { type FixStep, hclBlock } from '@/lib/core/fix';
import { hclLabel, hclList, hclString, shellWord } from '@/lib/util/quote';
import { sortedSet } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';

interface AllowRule {
  /** What it lets through, for the steps' titles. */
  what: string;
  host: string;
  network: string;
  name: string;
  direction: 'INGRESS' | 'EGRESS';
  /** The rules that it must come before. Null is the implied rule. */
  ahead: (RuleRef | null)[];
  ranges: string[];
  /** TCP ports. Without any, it allows TCP, UDP and ICMP. */
  ports: string[];
  /** Tags, or else service accounts. Without any, it applies to every instance. */
  targets: string[];
}

/** A VPC rule can come before neither a policy's rule nor a denial at priority 0. */
export const canBeOvertaken = (rule: RuleRef | null): boolean => !rule || (!rule.policy && rule.priority > 0);

export function overtakingNotes(rules: (RuleRef | null)[]): string[] {
  const firm = sortedSet(rules.flatMap((rule) => (rule && !canBeOvertaken(rule) ? refWords(rule) : [])));
  return firm.length
    ? [`A new VPC rule may not get ahead of ${listOf(firm)}: narrow that, or allow the traffic there.`]
    : [];
}

export function allowRuleSteps(rule: AllowRule): FixStep[] {
  const { what, host, network, name, direction, ranges, ports, targets } = rule;
  const priority = Math.min(...rule.ahead.map((other) => (other ? other.priority - 1 : 1000)));
  const end = direction === 'INGRESS' ? 'source' : 'destination';
  const aim = targets[0]?.includes('@') ? 'target_service_accounts' : 'target_tags';
  const protocols = ports.length ? ['tcp'] : ['tcp', 'udp', 'icmp'];
  const resource = hclBlock(
    `resource "google_compute_firewall" "${hclLabel(name)}"`,
    {
      project: hclString(host),
      name: hclString(name),
      network: hclString(network),
      direction: hclString(direction),
      priority: String(priority),
      [`${end}_ranges`]: hclList(ranges),
      ...(targets.length > 0 && { [aim]: hclList(targets) }),
    },
    protocols.flatMap((protocol) => [
      '',
      ...hclBlock('allow', {
        protocol: hclString(protocol),
        ...(ports.length > 0 && { ports: hclList(ports) }),
      }),
    ]),
  );
  const aimFlag = targets.length ? ` --${aim.replaceAll('_', '-')}=${shellWord(targets.join())}` : '';
  const command = [
    `gcloud compute firewall-rules create ${shellWord(name)} --project=${shellWord(host)} --network=${shellWord(network)}`,
    `--direction=${direction} --priority=${priority} --allow=${ports.length ? ports.map((port) => `tcp:${port}`) : protocols}`,
    `--${end}-ranges=${ranges.join()}${aimFlag}`,
  ];
  return [
    { title: `Terraform: ${what}`, tool: 'terraform', code: resource.join('\n') },
    { title: `gcloud: ${what}`, tool: 'gcloud', code: command.join(' \\\n  ') },
  ];
}
