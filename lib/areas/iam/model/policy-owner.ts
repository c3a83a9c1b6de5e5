import { lastSegment, nodeTypeOf } from '@/lib/core/names';
import { hclString } from '@/lib/util/quote';

interface PolicyOwner {
  id: string;
  gcloud: string;
  terraformPrefix: string;
  terraformArgument: Record<string, string>;
}

/** How gcloud and Terraform each name a project, folder or organization. */
export function policyOwner(name: string): PolicyOwner {
  const id = lastSegment(name);
  const type = nodeTypeOf(name);
  const { group, argument, value } = {
    project: { group: 'projects', argument: 'project', value: id },
    folder: { group: 'resource-manager folders', argument: 'folder', value: name },
    organization: { group: 'organizations', argument: 'org_id', value: id },
  }[type];
  return {
    id,
    gcloud: `gcloud ${group}`,
    terraformPrefix: `google_${type}`,
    terraformArgument: { [argument]: hclString(value) },
  };
}
