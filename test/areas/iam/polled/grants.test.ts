import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { downloadGrants } from '@/lib/areas/iam/access-review';
import { queryGrants } from '@/lib/areas/iam/grant-queries';
import { grant, revoke, writePolicy } from '@/lib/simulator/model/activity';
import { addProject } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { writeResourcePolicy } from '@/lib/simulator/model/resource-policies';
import { smallCloud } from '@/test/support/cloud';
import { advance, polled } from '@/test/support/plumbline';

const hour = 3_600_000;
const [kim, sam] = [{ principal: 'kim@example.com' }, { principal: 'sam@example.com' }];
const [accessor, creator] = ['roles/secretmanager.secretAccessor', 'roles/iam.serviceAccountTokenCreator'];
const permission = 'secretmanager.versions.access';
const lee = 'user:lee@example.com';
const only = (role, member) => ({ bindings: [{ role, members: [member] }] });

function world() {
  const made = smallCloud();
  for (const node of [made.organization, made.folder, ...made.cloud.projects]) node.policy.bindings = [];
  return made;
}

async function asking(cloud) {
  const plumbline = await polled(cloud);
  const ask = (input) => queryGrants(plumbline.context, { limit: 100, ...input });
  const lines = async (input) => (await ask(input)).items.map(({ member, on }) => `${member} ${on}`).sort();
  const codes = async (input) => (await ask(input)).unseen.map(({ code }) => code);
  /** Edits and polls, an hour on, and gives an instant after that. */
  async function later(edit) {
    advance(cloud, hour);
    edit();
    await plumbline.poll();
    return new Date(cloud.now().getTime() + 1000);
  }
  return { ...plumbline, ask, lines, codes, later };
}

describe('grants', () => {
  it('are found by member, role and permission, wherever they are made', async () => {
    const { cloud, organization, folder, app } = world();
    const condition = { title: 'Weekdays', expression: 'request.time.getDayOfWeek() < 5' };
    addProject(cloud, 'other', { parent: organization.name, policy: only(accessor, lee) });
    folder.policy.bindings = [{ role: accessor, members: ['group:ops@example.com'], condition }];
    grant('roles/viewer', 'user:Lee@Example.com')(app.policy);
    grant('roles/mystery', 'domain:example.com')(app.policy);
    app.iamPolicies = { 'secrets/key': only(accessor, lee), 'topics/news': only('roles/owner', lee) };
    const { ask, lines, codes, db } = await asking(cloud);

    const holders = await ask({ project: 'app', permission });
    expect(holders.items).toMatchObject([
      { member: 'group:ops@example.com', on: folder.name, condition: { title: 'Weekdays' } },
      { member: lee, on: 'projects/app/secrets/key', condition: null },
    ]);
    expect(holders.unseen).toMatchObject([
      { code: 'roles', text: expect.stringContaining('roles/mystery') },
      { code: 'groups', text: expect.stringContaining('group:ops@example.com') },
      { code: 'never-read' },
    ]);
    expect(await db.$queryRaw`SELECT id FROM "Grant" WHERE member = 'group:ops@example.com'`).toHaveLength(1);
    expect(await lines({ member: 'LEE@example.com' })).toEqual(await lines({ member: lee }));
    expect(await lines({ member: lee, role: 'viewer' })).toEqual([`${lee} projects/app`]);
    expect(await codes({ member: lee })).toContain('wider-members');
    expect(await codes({ project: 'other', permission: 'secretmanager.versions.acess' })).toContain('roles');

    const first = await ask({ member: lee, limit: 3 });
    const second = await ask({ member: lee, limit: 3, cursor: first.nextCursor });
    expect(new Set([...first.items, ...second.items].map(({ on }) => on)).size).toBe(4);
    expect(second.nextCursor).toBeNull();
  });

  it('keep their age and authors, and answer with the folders and roles of the time', async () => {
    const { cloud, organization, folder, app } = world();
    const role = 'organizations/1/roles/helper';
    cloud.roles[role] = ['resourcemanager.projects.get'];
    grant(role, 'group:ops@example.com')(folder.policy);
    writePolicy(cloud, app, sam, grant('roles/viewer', lee), { at: new Date(cloud.now() - hour) });
    const { ask, lines, codes, later, context } = await asking(cloud);
    const start = new Date(cloud.now().getTime() + 1000);
    const [{ since }] = (await ask({ member: lee })).items;

    const granted = await later(() => {
      writePolicy(cloud, app, kim, grant(accessor, lee));
      writePolicy(cloud, app, sam, grant('roles/browser', lee));
      writeResourcePolicy(cloud, app, 'secrets/key', sam, grant(accessor, lee));
      cloud.roles[role].push(permission);
    });
    const revoked = await later(() => {
      writePolicy(cloud, app, sam, revoke(accessor, lee));
      delete app.iamPolicies['secrets/key'];
    });
    await later(() => (app.parent = organization.name));

    const holders = (at) => lines({ project: 'app', permission, at });
    expect(await holders(start)).toEqual([]);
    expect((await ask({ project: 'app', permission, at: granted })).items).toMatchObject([
      { role, grantedBy: null },
      { on: 'projects/app', grantedBy: kim, removedBy: sam },
      { on: 'projects/app/secrets/key', grantedBy: sam },
    ]);
    expect(await holders(revoked)).toEqual([`group:ops@example.com ${folder.name}`]);
    expect(await holders()).toEqual([]);
    expect((await ask({ role: 'roles/viewer' })).items).toMatchObject([{ since, grantedBy: sam }]);
    expect(await codes({ at: new Date(granted - hour / 2) })).toContain('between-reads');
    expect(await codes({ at: new Date(start - 5 * hour) })).toContain('stale');
    expect(await codes({ changedSince: start })).toContain('moved');

    const review = await downloadGrants(context, { folder: folder.name, changedSince: start, at: revoked });
    const rows = parse(await review.text(), { columns: true, bom: true });
    expect(rows.map((row) => [row.role, row.change, row.grantedBy, row.removedBy])).toEqual([
      [role, 'role-edited', '', ''],
      ['roles/browser', 'added', sam.principal, ''],
      [accessor, 'removed', kim.principal, sam.principal],
      [accessor, 'removed', sam.principal, ''],
      ['roles/viewer', '', sam.principal, ''],
    ]);
  });

  it('show who can act as a holder, through any number of accounts', async () => {
    const { cloud, organization, app } = world();
    const [deployer, runner] = ['deployer@app', 'runner@ci'].map((name) => `${name}.iam.gserviceaccount.com`);
    const ci = addProject(cloud, 'ci', { parent: organization.name, policy: only(creator, lee) });
    grant('roles/editor', `serviceAccount:${ci.number}@cloudservices.gserviceaccount.com`)(ci.policy);
    grant(creator, `serviceAccount:${deployer}`)(ci.policy);
    grant(accessor, `serviceAccount:${deployer}`)(app.policy);
    app.iamPolicies = {
      [`serviceAccounts/${deployer}`]: only(creator, `serviceAccount:${runner}`),
      'serviceAccounts/idle@app.iam.gserviceaccount.com': only(creator, 'user:sam@example.com'),
    };
    const { ask } = await asking(cloud);
    const chain = [
      { member: lee, on: 'projects/ci', account: `serviceAccount:${runner}` },
      { on: `projects/app/serviceAccounts/${deployer}`, account: `serviceAccount:${deployer}` },
    ];
    expect((await ask({ project: 'app', permission })).items).toMatchObject([
      { actors: [{ member: `serviceAccount:${runner}` }, { member: lee, chain }] },
    ]);
    expect(await ask({ member: lee, permission })).toMatchObject({
      items: [],
      actsAs: [{ account: `serviceAccount:${deployer}`, chain }],
    });
  });

  it('stay as last read where a policy is refused, and go with a deleted project', async () => {
    const { cloud, app } = world();
    grant(accessor, lee)(app.policy);
    const { lines, codes, later } = await asking(cloud);
    const refused = await later(() =>
      cloud.faults.push({ match: /projects\/.*:getIamPolicy|\/assets\?/, outcome: errors.denied() }),
    );
    expect(await codes({ project: 'app' })).toEqual(['policies', 'resource-policies', 'never-read']);
    await later(() => {
      cloud.faults.length = 0;
      app.state = 'DELETE_REQUESTED';
    });
    expect(await lines({ member: lee })).toEqual([]);
    expect(await lines({ member: lee, at: refused })).toEqual([`${lee} projects/app`]);
  });
});
