import * as z from 'zod';
import { backendKind } from '@/lib/areas/armor/kinds/backend';
import { type Backend, backendModel } from '@/lib/areas/armor/model/backend';
import { breaks } from '@/lib/areas/project/terraform/losses';
import * as argument from '@/lib/core/arguments';
import { lastSegment, locationPath } from '@/lib/core/names';
import { publicName } from '@/lib/core/node';
import { type Editor, resourceType } from '@/lib/core/resource-type';
import { ownerOf, putDocument, removeDocument } from '@/lib/terraform/documents';
import { linkIn, projectName } from '@/lib/terraform/names';
import { policyLink } from './policy-types';

const defaulted = { ifOmitted: 'defaulted' } as const;

/** Where the whole set is unknown, it is taken for the new group that it refers to, if there is just one. */
const groups = argument.blocks(
  { group: argument.text({ names: 'backend-group', ifUnknown: 'symbol' }) },
  { names: 'backend-group', ifUnknown: 'ignored' },
);

const backendArguments = {
  project: argument.project,
  region: argument.region,
  name: argument.ownName,
  description: argument.note,
  bucket_name: argument.text({ ifUnknown: 'symbol' }),
  protocol: argument.text(defaulted),
  load_balancing_scheme: argument.text(),
  security_policy: policyLink,
  edge_security_policy: policyLink,
  backend: { ...groups, schema: z.union([z.string().transform((group) => [{ group }]), groups.schema]) },
  health_checks: argument.texts({ names: 'health-check', ifUnknown: 'symbol' }),
  port_name: argument.text({ ...defaulted, ifUnknown: 'symbol' }),
  ip_address_selection_policy: argument.note,
  iap: argument.block({ enabled: argument.flag() }, defaulted),
  log_config: argument.block(
    { enable: argument.flag(defaulted), sample_rate: argument.number(defaulted) },
    defaulted,
  ),
};

type BackendValues = argument.ValuesOf<typeof backendArguments>;

function backendIn(values: BackendValues): Backend {
  const { name, description, project, bucket_name, protocol, load_balancing_scheme, iap, log_config } =
    values;
  const region = lastSegment(values.region);
  const policies = `${projectName(project)}/${locationPath(region)}/securityPolicies`;
  return backendModel.parse({
    name,
    region,
    description,
    bucketName: bucket_name,
    protocol: bucket_name ? '' : protocol || (load_balancing_scheme === 'INTERNAL' ? 'TCP' : 'HTTP'),
    loadBalancingScheme: load_balancing_scheme,
    securityPolicy: linkIn(values.security_policy, policies),
    edgeSecurityPolicy: linkIn(values.edge_security_policy, policies),
    backends: values.backend,
    healthChecks: values.health_checks.map((check) =>
      linkIn(check, `${projectName(project)}/global/healthChecks`),
    ),
    portName: values.port_name,
    ipAddressSelectionPolicy: values.ip_address_selection_policy,
    // Before version 6 of the provider, the block itself turned it on.
    iap: { enabled: Boolean(iap && iap.enabled !== false) },
    logConfig: { enable: log_config?.enable, sampleRate: log_config?.sample_rate },
  });
}

const pathOf = (backend: Backend): string => backendModel.path?.(backend) ?? '';

async function editBackend(editor: Editor, values: BackendValues, before?: BackendValues): Promise<void> {
  const node = await ownerOf(editor, values);
  // The provider never fills these in, so where they seem omitted they come from a dynamic block.
  const isPending = editor.source.symbols.backend ?? editor.source.omitted.includes('backend');
  const unknownGroups = isPending && !values.backend.length && !editor.isRemoving;
  const backend = backendIn(
    unknownGroups ? { ...values, backend: [{ group: editor.symbol('backend') }] } : values,
  );
  if (before?.backend.length && !backend.groups)
    breaks(editor, node, {
      resource: `${publicName(node)}/${pathOf(backend)}`,
      act: `takes the last group from backend service ${backend.name}`,
      needs: [],
      outcome: 'No request to it can be served.',
      advice: 'Keep the group. If a controller adds the groups, add backend to ignore_changes.',
    });
  // Buckets are stored only in projects that have an edge policy.
  if (backend.type === 'bucket')
    await editor.edit(node, backendKind, pathOf(backend), () => (editor.isRemoving ? undefined : backend));
  else if (editor.isRemoving) await removeDocument(editor, node, backendKind, backend);
  else await putDocument(editor, node, backendKind, backend, before && backendIn(before));
}

const nameOf = (values: BackendValues): string =>
  `${projectName(values.project)}/${pathOf(backendIn(values))}`;

export const backends = resourceType({
  matches: /^google_compute_(region_)?backend_(service|bucket)$/,
  arguments: backendArguments,
  identity: nameOf,
  target: (values) => ({ kind: backendKind.name, resource: nameOf(values) }),
  put: editBackend,
  remove: editBackend,
});
