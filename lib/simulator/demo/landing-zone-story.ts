import { grant, logEdit, userAgents, writePolicy } from '@/lib/simulator/model/activity';
import type { Cloud } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { auditConfig, tcp } from '@/lib/simulator/model/resources';
import { domain, organization } from './company';
import { named, project } from './find';
import { addFirewallPolicies } from './firewall-policies';
import { addFactoryProject, byFactory, environmentFolder, factory, teamFolder, teams } from './landing-zone';
import { addCentralLogs, excludeSecretLogs } from './landing-zone-logs';
import { addOrgPolicies, allowServiceAccountKeys } from './org-policies';
import { addSchedules } from './schedules';
import { grantSecretAccess, revokeSecretAccess } from './secret-access';
import type { Chapter } from './story';
import { addSiemSink, addTeamResources, cutOffSiem } from './access';

export const landingZoneConfig = {
  ownerLabel: 'team',
  automation: [factory],
  audit: [
    { logTypes: ['ADMIN_READ'] },
    { label: 'env=prod', logTypes: ['DATA_READ', 'DATA_WRITE'] },
    {
      label: 'env=staging',
      services: ['secretmanager.googleapis.com', 'cloudkms.googleapis.com'],
      logTypes: ['DATA_READ'],
    },
  ],
  exemptions: [{ member: 'serviceAccount:shipper@logs.iam.gserviceaccount.com', reason: 'Ships the logs' }],
  approvedGrants: [
    { member: `serviceAccount:${factory}`, role: 'roles/owner', reason: 'Manages every project' },
  ],
};

function firstDay(cloud: Cloud): void {
  addCentralLogs(cloud);
  addSiemSink(cloud, named(cloud.containers, organization), 'platform-events-prod');
  for (const team of teams) addTeamResources(cloud, `${team}-api-prod`, `group:${team}@${domain}`);
  grantSecretAccess(cloud);
  addFirewallPolicies(cloud, organization, environmentFolder('prod'));
  addOrgPolicies(cloud, organization, teamFolder('dev', 'ml'));
  addSchedules(cloud, {
    tooMuch: 'platform-cache-dev',
    nothing: 'ml-cache-dev',
    enough: 'analytics-cache-dev',
  });
}

function lastNight(cloud: Cloud): void {
  const [pricing, search] = [project(cloud, 'pricing-api-prod'), project(cloud, 'search-web-prod')];
  addFactoryProject(cloud, 'fraud', 'prod', 'scoring', cloud.now());
  named(pricing.firewalls, 'allow-health-checks').allowed = tcp(8080, 8443);
  logEdit(cloud, pricing, byFactory, 'v1.compute.firewalls.patch', 'global/firewalls/allow-health-checks');
  writePolicy(
    cloud,
    search,
    { principal: factory, via: `oncall-primary@${domain}`, userAgent: userAgents.gcloud },
    grant('roles/editor', `user:contractor@${domain}`),
  );
  const logs = [
    auditConfig('allServices', undefined, ['serviceAccount:shipper@logs.iam.gserviceaccount.com']),
  ];
  for (const team of ['payments', 'ledger'])
    writePolicy(
      cloud,
      named(cloud.containers, teamFolder('prod', team)),
      byFactory,
      (policy) => (policy.auditConfigs = logs),
    );
  allowServiceAccountKeys(cloud, project(cloud, 'partners-web-prod'), {
    principal: `oncall-primary@${domain}`,
    userAgent: userAgents.console,
  });
  excludeSecretLogs(cloud);
  revokeSecretAccess(cloud);
  cutOffSiem(cloud, named(cloud.containers, organization), 'platform-events-prod', byFactory, cloud.now());
  cloud.faults.push({
    match: /projects\/partners-api-dev\/global\/firewalls/,
    outcome: errors.denied('compute.firewalls.list'),
  });
}

export const landingZoneStory: [Chapter, ...Chapter[]] = [
  { hoursAgo: 9 * 24, act: firstDay },
  { hoursAgo: 26 },
  { hoursAgo: 0, act: lastNight },
];
