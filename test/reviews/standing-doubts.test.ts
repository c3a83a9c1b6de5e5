import { describe, expect, it } from 'vitest';
import { addProject, apis } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { firewall, instance, policyRule, tcp } from '@/lib/simulator/model/resources';
import { callsAbout } from '@/test/support/cloud';
import { plannedCloud, rule, vm } from '@/test/support/planned-cloud';
import { create, planOf, reviewOf } from '@/test/support/plans';
import { polled } from '@/test/support/plumbline';

const harmless = {
  project: create('google_project.new', {
    ...{ project_id: 'new', name: 'new', folder_id: '2' },
    auto_create_network: false,
  }),
  folder: create(
    'google_folder.new',
    { display_name: 'new', parent: 'folders/2' },
    { after_unknown: { name: true } },
  ),
  vm: create('google_compute_instance.new', vm('new')),
  rule: create(
    'google_compute_firewall.new',
    rule('new', { source_ranges: ['192.168.0.0/24'], allow: [{ protocol: 'tcp', ports: ['8080'] }] }),
  ),
  api: create('google_project_service.new', { project: 'app', service: 'run.googleapis.com' }),
  grant: create('google_project_iam_member.new', {
    ...{ project: 'app', role: 'roles/compute.serviceAgent' },
    member: 'group:team@example.com',
  }),
};

const failing = (match, outcome) => (cloud) => cloud.faults.push({ match, outcome });
const inPolicy = (match) => (cloud) => {
  const rules = [policyRule(5, 'allow', match, 'tcp', '22')];
  cloud.containers.find(({ name }) => name === 'folders/3').firewallPolicy = { name: '77', rules };
};

/** All of them lie under folders/3, and the plans under folders/2. */
const troubles = {
  'no log can be read': () => failing(/entries:list/, errors.invalid('The filter is too long.')),
  'a project cannot be read': (lab) => failing(callsAbout(lab), errors.denied()),
  'a policy rule cannot be judged': () => inPolicy({ srcAddressGroups: ['partners'] }),
  'a policy opens a port': () => inPolicy({ srcIpRanges: ['0.0.0.0/0'] }),
};

describe('what is unknown or wrong elsewhere', () => {
  it.for(Object.entries(troubles))('blocks no harmless plan when %s', async ([, trouble]) => {
    const cloud = plannedCloud();
    const lab = addProject(cloud, 'lab', {
      parent: 'folders/3',
      apis: apis('compute'),
      firewalls: [firewall('lab', 'web', { sourceRanges: ['10.0.0.0/8'], allowed: tcp(80) })],
      instances: [instance('lab', 'vm', { ip: '10.0.0.3' })],
    });
    trouble(lab)(cloud);
    const plumbline = await polled(cloud);
    for (const [name, change] of Object.entries(harmless))
      expect.soft(await reviewOf(plumbline, planOf(change)), name).toMatchObject({ blockers: [] });
  });
});
