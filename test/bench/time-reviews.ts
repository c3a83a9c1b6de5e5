import { region } from '@/lib/simulator/model/resources';
import { create, planOf } from '@/test/support/plans';
import { during, report } from './measure';

/** Five resources in each of some projects that have VMs. One rule in ten opens SSH to the internet. */
const planWith = (resources) =>
  planOf(
    ...Array.from({ length: resources / 5 }, (_, index) => {
      const project = `fleet-${String(index * 10).padStart(5, '0')}`;
      const made = (type, values) => create(`module.team["${index}"].${type}.this`, { project, ...values });
      return [
        made('google_compute_firewall', {
          ...{ name: 'ssh', network: 'main', priority: 900, target_tags: ['tag-1'] },
          source_ranges: [index % 10 ? '192.168.0.0/16' : '0.0.0.0/0'],
          allow: [{ protocol: 'tcp', ports: ['22'] }],
        }),
        made('google_compute_instance', {
          ...{ name: 'new', zone: `${region}-b`, tags: ['tag-1'] },
          network_interface: [{ network: 'main', subnetwork: 'main' }],
        }),
        made('google_project_iam_member', { role: 'roles/viewer', member: 'user:new@example.com' }),
        made('google_project_service', { service: 'spanner.googleapis.com' }),
        made('google_logging_project_exclusion', { name: 'noise', filter: 'log_id("stdout")' }),
      ];
    }).flat(),
  );

const organizationEdit = planOf(
  create('google_organization_iam_audit_config.all', {
    ...{ org_id: '1', service: 'allServices' },
    audit_log_config: [{ log_type: 'DATA_READ' }],
  }),
);

/** Through the route, from the upload to the answer's last byte. The slowest of three, after one that starts the thread. */
export async function timeReviews(address) {
  await fetch(`${address}/api/v1/plans`, { method: 'POST', body: JSON.stringify(planWith(5)) });
  for (const [what, plan, target] of [
    ['50 resources', planWith(50), 'under 0.2 s'],
    ['500 resources', planWith(500), 'under 1 s'],
    ['5,000 resources', planWith(5000), '12 times that of 500'],
    ["the organization's audit config", organizationEdit, 'under 3 s'],
  ]) {
    const times = [];
    let review;
    await during(address, `three reviews of ${what}`, async () => {
      for (let run = 0; run < 3; run++) {
        const start = performance.now();
        const response = await fetch(`${address}/api/v1/plans`, {
          method: 'POST',
          body: JSON.stringify(plan),
        });
        const body = await response.text();
        times.push((performance.now() - start) / 1000);
        review = JSON.parse(body);
        if (!response.ok || review.undecided.length)
          throw new Error(review.detail ?? review.undecided[0].reason);
      }
    });
    report(
      `A review of ${what}, which opens ${review.opens.length} findings and closes ${review.closes.length}`,
      `${Math.max(...times).toFixed(3)} s, of ${times.map((time) => time.toFixed(3)).join(', ')}`,
      target,
    );
  }
}
