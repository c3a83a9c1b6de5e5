import { type FixStep, hclBlock } from '@/lib/core/fix';
import type { Grant } from '@/lib/core/iam/policy';
import { lastSegment } from '@/lib/core/names';
import { hclLabel, hclString, shellWord } from '@/lib/util/quote';
import { groupBy } from '@/lib/util/sets';
import { roleWords } from './grant-effects';
import { policyOwner } from './policy-owner';
import { nounOf, placeWords, type ResourceNoun } from '@/lib/core/iam/resource-names';

/** How gcloud and Terraform each name what holds a policy. */
interface Holder {
  /** Left out where gcloud has no such command. */
  gcloud?: string;
  words: string[];
  terraformPrefix: string;
  terraformArguments: Record<string, string>;
  /** Its commands take no --condition. */
  isUnconditional?: boolean;
}

function resourceHolder(noun: ResourceNoun, name: string): Holder {
  const [, project = '', , place = '', , keyRing = ''] = name.split('/');
  const id = lastSegment(name);
  const own = [id, `--project=${project}`];
  const located = name.includes('/locations/') ? [...own, `--location=${place}`] : own;
  const holder = (gcloud: string, words: string[], type: string, values: Record<string, string>): Holder => ({
    gcloud: gcloud && `gcloud ${gcloud}`,
    words,
    terraformPrefix: `google_${type}`,
    terraformArguments: Object.fromEntries(
      Object.entries(values).map(([key, text]) => [key, hclString(text)]),
    ),
    isUnconditional: ['topic', 'subscription', 'subnet'].includes(noun),
  });
  switch (noun) {
    case 'bucket':
      return holder('storage buckets', [`gs://${id}`], 'storage_bucket', { bucket: id });
    case 'topic':
    case 'subscription':
      return holder(`pubsub ${noun}s`, own, `pubsub_${noun}`, { project, [noun]: id });
    case 'dataset':
      return holder('', own, 'bigquery_dataset', { project, dataset_id: id });
    case 'subnet':
      return holder('compute networks subnets', [...own, `--region=${place}`], 'compute_subnetwork', {
        project,
        region: place,
        subnetwork: id,
      });
    case 'secret':
      return holder('secrets', located, 'secret_manager_secret', { secret_id: name });
    case 'key ring':
      return holder('kms keyrings', located, 'kms_key_ring', { key_ring_id: name });
    case 'key':
      return holder('kms keys', [...located, `--keyring=${keyRing}`], 'kms_crypto_key', {
        crypto_key_id: name,
      });
    case 'service account':
      return holder('iam service-accounts', own, 'service_account', { service_account_id: name });
  }
}

function holderOf(on: string): Holder {
  const noun = nounOf(on);
  if (noun) return resourceHolder(noun, on);
  const { gcloud, id, terraformPrefix, terraformArgument } = policyOwner(on);
  return { gcloud, words: [id], terraformPrefix, terraformArguments: terraformArgument };
}

/** gcloud removes a conditional grant only if given its whole condition. The leading ^;;^ lets that hold commas. */
function conditionFlag({ condition }: Grant): string {
  if (!condition) return '--condition=None';
  const fields = Object.entries(condition).flatMap(([key, text]) => (text ? `${key}=${text}` : []));
  return `--condition=^;;^${fields.join(';;')}`;
}

/** BigQuery grants on a dataset in SQL. */
function datasetCommand(verb: 'add' | 'remove', on: string, { role, member }: Grant): string {
  const quoted = (name: string): string => `\`${name.replace(/[`\\]/g, '\\$&')}\``;
  const [, project, , dataset] = on.split('/');
  const target = `${quoted(role)} ON SCHEMA ${quoted(`${project}.${dataset}`)}`;
  const grantee = JSON.stringify(member.replace(/^all(Authenticated)?Users$/, 'specialGroup:$&'));
  const statement = verb === 'add' ? `GRANT ${target} TO ${grantee}` : `REVOKE ${target} FROM ${grantee}`;
  return `bq query --nouse_legacy_sql ${shellWord(statement)}`;
}

function commandStep(verb: 'add' | 'remove', on: string, grant: Grant): FixStep {
  const { gcloud, words, isUnconditional } = holderOf(on);
  const flags = [`--member=${grant.member}`, `--role=${grant.role}`];
  if (!isUnconditional) flags.push(conditionFlag(grant));
  const code = gcloud
    ? `${gcloud} ${verb}-iam-policy-binding ${[...words, ...flags].map(shellWord).join(' ')}`
    : datasetCommand(verb, on, grant);
  return { title: 'gcloud', tool: 'gcloud', code };
}

export function addGrantSteps(on: string, grant: Grant): FixStep[] {
  const { terraformPrefix, terraformArguments } = holderOf(on);
  const label = hclLabel(
    [lastSegment(on), lastSegment(grant.role), /[^:]+(?=@)/.exec(grant.member)].join('_'),
  );
  const resource = hclBlock(`resource "${terraformPrefix}_iam_member" "${label}"`, {
    ...terraformArguments,
    role: hclString(grant.role),
    member: hclString(grant.member),
  });
  return [
    commandStep('add', on, grant),
    { title: 'Terraform', tool: 'terraform', code: resource.join('\n') },
  ];
}

export function removeGrantSteps(on: string, grant: Grant): FixStep[] {
  const what = `Remove ${grant.member} from ${roleWords(grant)} on ${placeWords(on)}`.replace(/\s+/g, ' ');
  const code = `# ${what},\n# in its ${holderOf(on).terraformPrefix}_iam_member, _binding or _policy`;
  return [commandStep('remove', on, grant), { title: 'Terraform', tool: 'terraform', code }];
}

/** The steps for several grants, as one for each tool. */
export function joinedSteps(steps: FixStep[]): FixStep[] {
  return [...groupBy(steps, ({ tool }) => tool)].map(([tool, own]) => ({
    ...own[0],
    code: own.map(({ code }) => code).join(tool === 'terraform' ? '\n\n' : '\n'),
  }));
}
