import { backendGroupKind } from '@/lib/areas/firewall/kinds/backend-group';
import { groupMembersKind } from '@/lib/areas/firewall/kinds/group-members';
import { healthCheckKind } from '@/lib/areas/firewall/kinds/health-check';
import {
  type BackendGroup,
  groupLabel,
  groupMembersModel,
  holdsVms,
} from '@/lib/areas/firewall/model/backend-group';
import { healthCheckModel } from '@/lib/areas/firewall/model/health-check';
import { lowerFirst, refusedWhileInUse, takesAway, verbOf } from '@/lib/areas/project/terraform/losses';
import * as argument from '@/lib/core/arguments';
import type { Kind } from '@/lib/core/kind';
import { lastSegment, locationPath } from '@/lib/core/names';
import { isPolled, type Placement, publicName } from '@/lib/core/node';
import { type Editor, type Naming, resourceType } from '@/lib/core/resource-type';
import { projectName } from '@/lib/terraform/names';
import { same } from '@/lib/util/same';
import { sortedSet, without } from '@/lib/util/sets';
import { requireOtherGroup } from './last-servers';
import { applyTemplate, managerArguments } from './managed-groups';

// These matter only to a live backend service, so what is not known of one leaves no plan undecided.

const incidental = { ifUnknown: 'ignored' } as const;

const placeArguments = {
  project: argument.text({ ...argument.project, inEach: false, ...incidental }),
  zone: argument.zone,
  region: argument.region,
};

type Place = argument.ValuesOf<typeof placeArguments> & { name: string };

async function watchedOwner(editor: Editor, project: string): Promise<Placement | undefined> {
  const node = project ? await editor.drafted().node(projectName(project)) : undefined;
  if (node && isPolled(node)) return editor.node(node.name);
  editor.remark('other-part', 'the load balancers that use it, since its project is unknown or not watched');
  return undefined;
}

async function editIfRead<Body>(
  editor: Editor,
  project: string,
  kind: Kind<Body>,
  path: string,
  apply: (body: Body | undefined) => Body | undefined,
): Promise<void> {
  const node = await watchedOwner(editor, project);
  if (node && (await editor.isRead(node, kind))) await editor.edit(node, kind, path, apply);
  else if (node && !kind.hasFallback)
    editor.remark('other-part', `the load balancers that use it, since the ${kind.label} were not read`);
}

async function removePart(
  editor: Editor,
  project: string,
  kind: Kind,
  path: string,
  label: string,
): Promise<void> {
  const node = await watchedOwner(editor, project);
  if (!node) return;
  if (await editor.isRead(node, kind)) await editor.edit(node, kind, path, () => undefined);
  takesAway(editor, node, {
    resource: `${publicName(node)}/${path}`,
    act: `${verbOf(editor)} ${lowerFirst(label)}`,
    outcome: refusedWhileInUse,
    advice:
      'Make the new one under another name first (create_before_destroy), and point the backend service at it.',
  });
}

const isRegional = ({ source }: Naming): boolean => source.type.startsWith('google_compute_region_');
const regionIn = ({ region }: Place, naming: Naming): string =>
  isRegional(naming) ? lastSegment(region) : '';

const probe = argument.block(
  {
    port: argument.number(incidental),
    port_name: argument.note,
    port_specification: argument.note,
  },
  incidental,
);
const probes = {
  http_health_check: probe,
  https_health_check: probe,
  http2_health_check: probe,
  tcp_health_check: probe,
  ssl_health_check: probe,
  grpc_health_check: probe,
  grpc_tls_health_check: probe,
};

const checkPath = (values: Place, naming: Naming): string =>
  `${locationPath(regionIn(values, naming))}/healthChecks/${values.name}`;

export const healthChecks = resourceType({
  matches: /^google_compute_(region_)?health_check$/,
  arguments: { ...placeArguments, name: argument.ownName, ...probes },
  offers: { 'health-check': checkPath },
  put(editor, values) {
    const [set] = (Object.keys(probes) as (keyof typeof probes)[]).flatMap((name) => values[name] ?? []);
    // The provider's defaults.
    const usual = values.http_health_check || values.tcp_health_check ? 80 : 443;
    const isUnknown = Object.keys(editor.source.symbols).some((path) =>
      /_check(\.0(\.port.*)?)?$/.test(path),
    );
    const check = healthCheckModel.parse({
      name: values.name,
      region: regionIn(values, editor),
      anyHealthCheck: set &&
        !isUnknown && {
          port: set.port || (set.port_name ? 0 : usual),
          portName: set.port_name,
          portSpecification: set.port_specification,
        },
    });
    return editIfRead(editor, values.project, healthCheckKind, checkPath(values, editor), () => check);
  },
  remove: (editor, values) =>
    removePart(
      editor,
      values.project,
      healthCheckKind,
      checkPath(values, editor),
      `health check ${values.name}`,
    ),
});

function groupPathIn(values: Place, naming: Naming): string {
  const { type } = naming.source;
  const zonal = type.includes('_global_') ? 'global' : `zones/${lastSegment(values.zone)}`;
  const place = isRegional(naming) ? locationPath(regionIn(values, naming)) : zonal;
  return `${place}/${type.includes('endpoint') ? 'networkEndpointGroups' : 'instanceGroups'}/${values.name}`;
}

const namedPort = { name: argument.note, port: argument.number(incidental) };
const portEntry = ({ name, port }: argument.ValuesOf<typeof namedPort>): string[] =>
  name && port ? [`${name}:${port}`] : [];

function withPorts(lost: string[], gained: string[]): (group?: BackendGroup) => BackendGroup | undefined {
  return (group) =>
    group && { ...group, namedPorts: sortedSet([...without(group.namedPorts, lost), ...gained]) };
}

export const backendGroups = resourceType({
  matches: /^google_compute_(region_|global_)?(instance_group(_manager)?|network_endpoint_group)$/,
  arguments: {
    ...placeArguments,
    name: argument.ownName,
    network_endpoint_type: argument.note,
    named_port: argument.blocks(namedPort, incidental),
    instances: argument.texts({ names: 'instance', ...incidental }),
    ...managerArguments,
  },
  offers: { 'backend-group': groupPathIn },
  async put(editor, values, before) {
    if (!holdsVms({ endpointType: values.network_endpoint_type })) return;
    const group = groupPathIn(values, editor);
    const node = values.version.length ? await watchedOwner(editor, values.project) : undefined;
    const fields = {
      place: group.split('/', 2).join('/'),
      namedPorts: sortedSet(values.named_port.flatMap(portEntry)),
    };
    const isJudged = node ? await applyTemplate(editor, node, values, fields, before) : Boolean(before);
    if (!isJudged) editor.remark('other-part', 'the firewall rules that will apply to its members');
    if (!before) return;
    const ports = withPorts(before.named_port.flatMap(portEntry), values.named_port.flatMap(portEntry));
    await editIfRead(editor, values.project, backendGroupKind, group, ports);
    if (same(before.instances, values.instances)) return;
    const members = groupMembersModel.parse({
      group,
      members: values.instances.map((instance) => ({ instance })),
    });
    const isKnown = ![...Object.keys(editor.source.symbols), ...editor.source.omitted].some((path) =>
      path.startsWith('instances'),
    );
    const owner = isKnown && !values.instances.length && (await watchedOwner(editor, values.project));
    if (owner) requireOtherGroup(editor, owner, group);
    await editIfRead(editor, values.project, groupMembersKind, group, () => (isKnown ? members : undefined));
  },
  remove(editor, values) {
    const path = groupPathIn(values, editor);
    return removePart(editor, values.project, backendGroupKind, path, groupLabel(path));
  },
});

const portArguments = { ...placeArguments, ...namedPort, group: argument.note };

function editPort(editor: Editor, values: argument.ValuesOf<typeof portArguments>): Promise<void> {
  const path = `zones/${lastSegment(values.zone)}/instanceGroups/${lastSegment(values.group)}`;
  const ports = editor.isRemoving ? withPorts(portEntry(values), []) : withPorts([], portEntry(values));
  return editIfRead(editor, values.project, backendGroupKind, path, ports);
}

export const namedPorts = resourceType({
  matches: /^google_compute_instance_group_named_port$/,
  arguments: portArguments,
  put: editPort,
  remove: editPort,
});
