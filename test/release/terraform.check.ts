import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { adviceFor } from '@/lib/areas/setup/model/advice';
import { allChecks } from '@/lib/core/registry';
import { day } from '@/lib/util/time';
import { grant } from '@/lib/simulator/model/activity';
import { addProject, apis } from '@/lib/simulator/model/cloud';
import { createCompany, domain, organization } from '@/lib/simulator/demo/company';
import { story } from '@/lib/simulator/demo/story';
import {
  armorRule,
  autopilotCluster,
  firewall,
  region,
  securityPolicy,
  tcp,
} from '@/lib/simulator/model/resources';
import { reviewPlan } from '@/lib/areas/armor/terraform/review';
import { configure } from '@/test/support/config';
import { fixture } from '@/test/support/terraform';
import { advance, polled } from '@/test/support/plumbline';
import { scratchFolder } from '@/test/support/process';
import { terraformPrefix as prefix } from '@/test/support/real-terraform';

beforeAll(() => expect(prefix, 'TERRAFORM_PREFIX').toBeDefined());

/** In a network namespace of its own, so that nothing can reach Google. */
function terraform(cwd, ...args) {
  const { status, stdout, stderr } = spawnSync(
    'unshare',
    ['--net', '--map-root-user', join(prefix, 'bin/terraform'), ...args],
    {
      cwd,
      encoding: 'utf8',
      env: { PATH: process.env.PATH, HOME: cwd, CHECKPOINT_DISABLE: '1', TF_CLI_ARGS: '-no-color' },
    },
  );
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

function validate(folder) {
  terraform(folder, 'init', '-backend=false', `-plugin-dir=${join(prefix, 'plugins')}`);
  expect(terraform(folder, 'validate')).toContain('The configuration is valid.');
}

it('accepts the module, which plans one role of reads and enables APIs in the quota project alone', () => {
  const folder = scratchFolder();
  cpSync('deploy/terraform', folder, { recursive: true });
  terraform(folder, 'fmt', '-check', '-diff');
  validate(folder);

  writeFileSync(join(folder, 'provider.tf'), 'provider "google" {\n  access_token = "test-token"\n}\n');
  const values = [
    'organization_id=1',
    'quota_project=my-tools',
    'asset_inventory=true',
    'impersonators=["group:ops@example.com"]',
  ];
  terraform(folder, 'plan', '-out=plan', ...values.map((value) => `-var=${value}`));
  const planned = JSON.parse(terraform(folder, 'show', '-json', 'plan')).planned_values.root_module.resources;
  const valuesOf = (type) => planned.filter((resource) => resource.type === type).map(({ values }) => values);
  expect(new Set(valuesOf('google_project_service').map(({ project }) => project))).toEqual(
    new Set(['my-tools']),
  );
  const [{ permissions }] = valuesOf('google_organization_iam_custom_role');
  expect(permissions).toContain('cloudasset.assets.listResource');
  expect(permissions.filter((permission) => !/\.(get|list)\w*$/.test(permission))).toEqual([]);
});

const within = (header, fields) => (code) => `${header} {\n${fields.join('\n')}\n${code}\n}`;
const securityRule = (fields) =>
  within('resource "google_compute_security_policy_rule" "it"', [
    'security_policy = "p"',
    'action = "allow"',
    ...fields,
  ]);

/** Where a step's title says that its lines go. */
const homes = [
  [/google_iam_policy data source/, within('data "google_iam_policy" "it"', [])],
  [
    /in its google_compute_firewall/,
    within('resource "google_compute_firewall" "it"', [
      'name = "a"',
      'network = "n"',
      'allow { protocol = "tcp" }',
    ]),
  ],
  [/in the (google_container_)?cluster/, within('resource "google_container_cluster" "it"', ['name = "a"'])],
  [
    /in the node_config/,
    (code) =>
      within('resource "google_container_node_pool" "it"', ['cluster = "a"'])(
        within('node_config', [])(code),
      ),
  ],
  [/in the backend service/, within('resource "google_compute_backend_service" "it"', ['name = "a"'])],
  [/in the rule, if this number/, securityRule([])],
  [/in the rule$/, securityRule(['priority = 1'])],
  [
    /in the policy|security_policy\./,
    (code) =>
      within(`resource "google_compute_${/\brules\b/.test(code) ? 'region_' : ''}security_policy" "it"`, [
        'name = "a"',
      ])(code),
  ],
];

/** The demo's findings, and those that it lacks. */
async function everyFix() {
  const cloud = createCompany();
  for (const chapter of story) chapter.act?.(cloud);
  const top = cloud.containers.find(({ name }) => name === organization);
  grant('roles/iam.securityAdmin', `user:lee@${domain}`)(top.policy);
  grant('roles/browser', 'allAuthenticatedUsers')(top.policy);
  const plain = autopilotCluster('extra', 'batch', {
    autopilot: undefined,
    masterAuthorizedNetworksConfig: { enabled: true, cidrBlocks: [{ cidrBlock: '0.0.0.0/0' }] },
    nodePools: [{ name: 'tagged', config: { tags: ['gke-batch'] } }, { name: 'bare' }],
  });
  addProject(cloud, 'extra', {
    parent: organization,
    apis: apis('compute', 'container'),
    clusters: [plain],
    subnetworks: [{ name: 'main', region, ipCidrRange: '10.10.0.0/20' }],
    firewalls: [
      firewall('extra', 'deny-all', {
        priority: 500,
        sourceRanges: ['0.0.0.0/0'],
        denied: [{ IPProtocol: 'all' }],
      }),
      firewall('extra', 'web', {
        priority: 400,
        sourceRanges: ['192.0.2.0/24'],
        allowed: tcp(80),
        targetTags: ['gke-batch'],
      }),
    ],
    securityPolicies: [
      securityPolicy('edge', [
        armorRule(10, 'allow', ['192.0.2.0/24']),
        armorRule(20, 'deny(403)', ['192.0.2.0/25']),
        armorRule(30, 'deny(403)', ['198.51.100.0/24'], { preview: true }),
      ]),
      securityPolicy('closed', [], 'deny(403)'),
      { ...securityPolicy('closed-regional', [], 'deny(403)'), region },
    ],
  });
  const plumbline = await polled(
    cloud,
    { PLUMBLINE_SCOPES: organization, PLUMBLINE_POLL_INTERVAL: '7d' },
    { scheduled: false },
  );
  await configure(plumbline, { retention: [{ days: 365 }] });
  const findings = await plumbline.findings();
  for (const days of [16, 16]) {
    advance(cloud, days * day);
    await plumbline.poll();
  }
  const quotaFault = {
    cause: 'quota-project',
    consumer: 'my-tools',
    disabledApis: ['iam.googleapis.com'],
    reasons: ['USER_PROJECT_DENIED'],
  };
  return [
    ...findings,
    ...(await plumbline.findings()),
    { check: 'access.quota-project', fix: adviceFor(quotaFault, []) },
    {
      check: 'access.missing-permissions',
      fix: adviceFor(
        { cause: 'permission-denied', kinds: ['log-sink'], permissions: [], reasons: [], disabledApis: [] },
        [organization],
      ),
    },
    ...reviewPlan(fixture('inline-and-standalone/plan')).findings,
  ];
}

it("accepts the Terraform in findings' fixes", async () => {
  const steps = (await everyFix()).flatMap(({ check, fix }) =>
    fix.steps.filter(({ tool }) => tool === 'terraform').map((step) => ({ check, ...step })),
  );
  const uncovered = allChecks()
    .map(({ id }) => id)
    .filter((id) => !steps.some(({ check }) => check === id));
  // The fixes of these are commands or words alone, or need a plan.
  expect
    .soft(uncovered)
    .toEqual([
      ...['plan.conflict', 'plan.breaks-dependency', 'plan.destroys-data', 'orgpolicy.weakened'],
      ...[
        'logs.not-routed',
        'logs.partly-kept',
        'logs.sink-failing',
        'armor.no-op-churn',
        'iam.mass-removal',
      ],
      ...['plan.removes-unseen-grants', 'terraform.drift'],
    ]);

  // A module for each, since two fixes may use one resource name.
  const folder = scratchFolder();
  const shapes = new Map(steps.map((step) => [step.check + step.code.replace(/".*?"/g, ''), step]));
  const modules = [...shapes.values()].map(({ check, title, code }, index) => {
    const name = `${check.replace('.', '-')}-${index}`;
    const place = homes.find(([pattern]) => pattern.test(title))?.[1];
    // Terraform refuses the placeholder, as it should until the user has chosen ranges.
    const filled = code.replace('YOUR_RANGES', '192.0.2.0/24');
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, 'main.tf'), `${place?.(filled) ?? filled}\n`);
    return `module "${name}" {\n  source = "./${name}"\n}\n`;
  });
  writeFileSync(join(folder, 'main.tf'), modules.join('\n'));
  validate(folder);
});
