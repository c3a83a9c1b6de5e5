import { describe, expect, it } from 'vitest';
import { holds } from '@/lib/areas/iam/model/access';
import { faultsOf } from '@/lib/areas/iam/model/grant-faults';
import { grantSeverity } from '@/lib/areas/iam/model/grant-severity';
import { predefinedRoles } from '@/lib/simulator/model/roles';

const roles = new Map(Object.entries(predefinedRoles()).map(([name, list]) => [name, new Set(list)]));
const app = 'serviceAccount:app@shop.iam.gserviceaccount.com';
const agent = 'serviceAccount:service-7@gcp-sa-logging.iam.gserviceaccount.com';
const publisher = 'roles/pubsub.publisher';
const to = (member, role = publisher, expression) => ({
  role,
  members: [member],
  condition: expression && { expression, title: '' },
});

describe('whether a member holds a permission', () => {
  const answer = (own, above = [], member = app, permission = 'pubsub.topics.publish') =>
    holds(member, permission, {
      roles,
      names: ['projects/shop/topics/orders'],
      policies: [
        { on: 'projects/shop/topics/orders', bindings: own },
        { on: 'projects/shop', bindings: above },
      ],
    }).answer;

  it.each([
    ['yes', 'on the resource', [to(app)]],
    ['yes', 'inherited', [], [to(app)]],
    ['yes', 'inherited, whatever the unread policy holds', undefined, [to(app)]],
    ['yes', 'as everyone does', [to('allAuthenticatedUsers')]],
    ['yes', "as one of the project's editors", [to('projectEditor:shop')], [to(app, 'roles/editor')]],
    [
      'yes',
      'under a condition that names the resource',
      [to(app, publisher, 'resource.name.endsWith("/orders")')],
    ],
    ['no', 'under a condition that names another', [to(app, publisher, 'resource.name.endsWith("/other")')]],
    ['no', 'with no grant', []],
    ['no', 'with a role that lacks it', [to(app, 'roles/viewer')]],
    ['no', 'once it was deleted', [to(`deleted:${app}?uid=1`)]],
    ['no', 'where a group holds something else', [to('group:ops@example.com', 'roles/viewer')]],
    ['no', "where only the project's editors do", [to('projectEditor:shop')], [to(app, 'roles/viewer')]],
    ['no', "where someone else's role is unknown", [to('user:kim@example.com', 'roles/new')]],
    ['unknown', 'where a group holds it', [to('group:ops@example.com')]],
    ['unknown', 'with an unknown role', [to(app, 'roles/new')]],
    ['unknown', 'under any other condition', [to(app, publisher, 'request.time.getHours("UTC") < 9')]],
    ['unknown', 'where a policy is unread', undefined],
  ])('is %s %s', (expected, _, own, above) => expect(answer(own, above)).toBe(expected));

  it("takes a project's owners to be people, and not Google's agents", () => {
    const owners = [to('group:ops@example.com', 'roles/owner')];
    expect([app, agent].map((member) => answer([], owners, member, 'compute.instances.create'))).toEqual([
      'unknown',
      'no',
    ]);
  });
});

describe('a grant', () => {
  const trust = {
    domains: ['example.com'],
    foreignProjects: new Set(['vendor', '99']),
    awaitsListing: false,
  };
  const [project, folder] = ['projects/shop', 'folders/2'];
  const [bucket, account] = ['projects/shop/buckets/files', 'projects/shop/serviceAccounts/app@shop'];
  const [group, person, outsider] = [
    'group:ops@example.com',
    'user:kim@eu.example.com',
    'user:lee@notexample.com',
  ];

  it.each([
    ['storage.objectAdmin', app, project, 'medium', []],
    ['iam.serviceAccountTokenCreator', group, account, 'medium', []],
    ['iam.serviceAccountTokenCreator', group, project, 'high', []],
    ['storage.objectViewer', group, bucket, 'low', []],
    ['browser', person, folder, 'low', []],
    ['iam.serviceAccountTokenCreator', agent, project, 'medium', []],
    ['editor', agent, folder, 'high', []],
    ['appengine.appAdmin', group, project, 'medium', []],
    ['appengine.appAdmin', group, folder, 'high', []],
    ['resourcemanager.projectIamAdmin', group, folder, 'high', []],
    ['resourcemanager.projectIamAdmin', person, folder, 'high', ['escalation']],
    ['editor', 'serviceAccount:7@cloudservices.gserviceaccount.com', project, 'low', []],
    ['editor', 'serviceAccount:7-compute@developer.gserviceaccount.com', project, 'high', ['basic-role']],
    ['editor', 'serviceAccount:service-7@shop.iam.gserviceaccount.com', project, 'high', ['basic-role']],
    ['owner', outsider, folder, 'critical', ['outside-member', 'basic-role']],
    ['iam.serviceAccountTokenCreator', outsider, account, 'high', ['outside-member']],
    ['browser', 'domain:other.example', project, 'medium', ['outside-member']],
    [
      'storage.objectViewer',
      'serviceAccount:etl@vendor.iam.gserviceaccount.com',
      bucket,
      'high',
      ['outside-member'],
    ],
    ['pubsub.publisher', agent.replace('-7', '-99'), project, 'high', ['outside-member']],
    ['storage.objectViewer', 'allUsers', bucket, 'critical', ['public-member']],
  ])('of %s to %s on %s is %s', (id, member, on, severity, checks) => {
    const [grant, setting] = [
      { role: `roles/${id}`, member },
      { on, roles, trust },
    ];
    expect(grantSeverity(grant, setting)).toBe(severity);
    expect(faultsOf(grant, setting)).toEqual(checks.map((check) => ({ check: `iam.${check}` })));
  });

  it('is in doubt where no domain is known, unless its address is a personal one', () => {
    const faults = (member) => faultsOf({ role: 'roles/browser', member }, { on: project });
    expect(faults(person)).toMatchObject([{ doubt: expect.stringContaining('trustedDomains') }]);
    expect(faults('user:kim@gmail.com')).toEqual([{ check: 'iam.outside-member' }]);
  });
});
