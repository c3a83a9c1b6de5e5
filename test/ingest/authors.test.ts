import { expect, it } from 'vitest';
import { grant, logEdit, logEntry } from '@/lib/simulator/model/activity';
import { apis } from '@/lib/simulator/model/cloud';
import { writeResourcePolicy } from '@/lib/simulator/model/resource-policies';
import { instance } from '@/lib/simulator/model/resources';
import { minute } from '@/lib/util/time';
import { smallCloud } from '@/test/support/cloud';
import { advance, polled } from '@/test/support/plumbline';

const [pat, kim, sam] = ['pat', 'kim', 'sam'].map((name) => ({ principal: `${name}@example.com` }));

it('names who made a VM, gave it an address and deleted it, and keeps no entry of an instance group', async () => {
  const { cloud, app } = smallCloud();
  const plumbline = await polled(cloud);
  const vm = instance('app', 'vm-2', { ip: '10.0.0.3' });
  const path = `${/zones\/[^/]+/.exec(vm.zone)[0]}/instances/vm-2`;
  async function authorAfter(...calls) {
    for (const [caller, method] of calls) {
      advance(cloud, minute);
      logEdit(cloud, app, caller, `v1.compute.instances.${method}`, path);
    }
    await plumbline.poll();
    const [{ type, actor }] = await plumbline.changes({ kind: 'instance' });
    return `${type} by ${actor?.principal}`;
  }

  app.instances.push(vm);
  expect(await authorAfter([pat, 'insert'], [kim, 'setTags'])).toBe('created by pat@example.com');
  vm.networkInterfaces[0].accessConfigs = [{ natIP: '203.0.113.7' }];
  expect(await authorAfter([kim, 'addAccessConfig'], [sam, 'stop'])).toBe('updated by kim@example.com');
  app.instances.pop();
  const userAgent = 'GCE Managed Instance Group for GKE';
  const group = { principal: `${app.number}@cloudservices.gserviceaccount.com`, userAgent };
  expect(await authorAfter([{ ...sam, userAgent }, 'delete'], [group, 'delete'])).toBe(
    'deleted by sam@example.com',
  );
  expect(await plumbline.db.logEvent.count({ where: { principal: group.principal } })).toBe(0);
});

it('names an owner who accepted an invitation', async () => {
  const { cloud, app } = smallCloud();
  const plumbline = await polled(cloud);
  grant('roles/owner', `user:${sam.principal}`)(app.policy);
  logEntry(cloud, app, sam, {
    serviceName: 'cloudresourcemanager.googleapis.com',
    methodName: 'AcceptProjectOwnership',
  });
  await plumbline.poll();
  expect(await plumbline.changes()).toMatchObject([{ kind: 'iam-policy', actor: sam }]);
  expect(await plumbline.writes()).toMatchObject([
    { outcome: 'changed', delta: [`+roles/owner user:${sam.principal}`] },
  ]);
});

it.each(['UpdateConsumerPolicyLRO', 'AddEnableRules'])('names who enabled an API with %s', async (method) => {
  const { cloud, app } = smallCloud();
  const plumbline = await polled(cloud);
  app.apis.push(...apis('redis'));
  logEntry(cloud, app, kim, {
    serviceName: 'serviceusage.googleapis.com',
    methodName: `google.api.serviceusage.v2.ServiceUsage.${method}`,
    resourceName: `projects/${app.number}/consumerPolicies/default`,
  });
  await plumbline.poll();
  expect(await plumbline.changes()).toMatchObject([{ kind: 'services', actor: kim }]);
});

it.each(['buckets/exports', 'serviceAccounts/ci@app.iam.gserviceaccount.com'])(
  'finds by its author a change to the policy of %s, which is logged under another name',
  async (path) => {
    const { cloud, app } = smallCloud();
    app.iamPolicies = { [path]: { bindings: [{ role: 'roles/viewer', members: ['user:lee@example.com'] }] } };
    const plumbline = await polled(cloud);
    writeResourcePolicy(cloud, app, path, kim, grant('roles/viewer', `user:${sam.principal}`));
    await plumbline.poll();
    for (const filter of [{}, { actor: kim.principal }, { manual: 'true' }])
      expect(await plumbline.changes(filter)).toMatchObject([{ kind: 'resource-policy', actor: kim }]);
    expect(await plumbline.changes({ actor: sam.principal })).toEqual([]);
  },
);
