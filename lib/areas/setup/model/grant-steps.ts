import { type FixStep, hclBlock } from '@/lib/core/fix';
import { addGrantSteps, joinedSteps } from '@/lib/areas/iam/model/grant-steps';
import { hclString, shellWord } from '@/lib/util/quote';

/** An access token does not say whose it is. */
function memberOf(principal: string | undefined): string {
  return `serviceAccount:${principal ?? 'PLUMBLINE_SERVICE_ACCOUNT'}`;
}

/** Adds roles for Plumbline's own identity. */
export function grantSteps(ownerNames: string[], roles: string[], principal: string | undefined): FixStep[] {
  const member = memberOf(principal);
  return joinedSteps(
    ownerNames.flatMap((on) => roles.flatMap((role) => addGrantSteps(on, { role, member }))),
  );
}

export const viewRole = 'roles/logging.viewAccessor';

/** `view` is `PARENT/locations/L/buckets/B/views/V`. */
export function viewGrantSteps(view: string, principal: string | undefined): FixStep[] {
  const [type = '', id = '', , location = '', , bucket = '', , name = ''] = view.split('/');
  const member = memberOf(principal);
  const parentFlag = type === 'billingAccounts' ? 'billing-account' : type.slice(0, -1);
  const resource = hclBlock('resource "google_logging_log_view_iam_member" "plumbline"', {
    parent: hclString(`${type}/${id}`),
    location: hclString(location),
    bucket: hclString(bucket),
    name: hclString(name),
    role: hclString(viewRole),
    member: hclString(member),
  });
  const command = [
    `gcloud logging views add-iam-policy-binding ${shellWord(name)} --${parentFlag}=${shellWord(id)}`,
    `--location=${shellWord(location)} --bucket=${shellWord(bucket)} --member=${shellWord(member)} --role=${viewRole}`,
  ];
  return [
    { title: 'gcloud', tool: 'gcloud', code: command.join(' \\\n  ') },
    { title: 'Terraform', tool: 'terraform', code: resource.join('\n') },
  ];
}
