import { expect, it } from 'vitest';
import { queryGrants } from '@/lib/areas/iam/grant-queries';
import { addTeamResources } from '@/lib/simulator/demo/access';
import { domain, organization } from '@/lib/simulator/demo/company';
import { createLandingZone } from '@/lib/simulator/demo/landing-zone';
import { grantSecretAccess, revokeSecretAccess } from '@/lib/simulator/demo/secret-access';
import { advance, polled } from '@/test/support/plumbline';

it("tells who could read the large demo's production secrets, and who granted it", async () => {
  const cloud = createLandingZone(13);
  addTeamResources(cloud, 'ledger-api-prod', `group:ledger@${domain}`);
  grantSecretAccess(cloud);
  const { context, poll } = await polled(cloud, { PLUMBLINE_SCOPES: organization });
  const earlier = cloud.now();
  advance(cloud, 3_600_000);
  revokeSecretAccess(cloud);
  await poll();

  async function people(at) {
    const question = { label: 'env=prod', permission: 'secretmanager.versions.access', at, limit: 100 };
    const { items } = await queryGrants(context, question);
    return items
      .flatMap((item) => [item, ...item.actors.map(({ chain }) => chain[0])])
      .flatMap(({ member, grantedBy }) =>
        member.startsWith('user:') ? `${member} by ${grantedBy.principal}` : [],
      );
  }
  expect(await people(earlier)).toEqual([
    `user:intern@${domain} by dba@${domain}`,
    `user:contractor@${domain} by oncall-primary@${domain}`,
  ]);
  expect(await people()).toEqual([]);
});
