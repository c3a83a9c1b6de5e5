import companyPlan from './sample-plan.json';

// The Terraform page loads these in the browser, so they name the large demo's places outright.

interface SamplePlan {
  label: string;
  plan: object;
}

interface Change {
  before?: object;
  after?: object;
  unknown?: string[];
  /** By argument, what an unknown one refers to. */
  from?: Record<string, string>;
}

function planOf(changes: Record<string, Change>): object {
  const entries = Object.entries(changes);
  const resource_changes = entries.map(
    ([address, { before = null, after = null, unknown = [], from = {} }]) => {
      const [type, name] = address.split('.');
      const after_unknown = Object.fromEntries(
        [...unknown, ...Object.keys(from)].map((field) => [field, true]),
      );
      const change = { actions: [after ? 'create' : 'delete'], before, after, after_unknown };
      return { address, mode: 'managed', type, name, change };
    },
  );
  const resources = entries.map(([address, { from = {} }]) => ({
    address,
    expressions: Object.fromEntries(
      Object.entries(from).map(([field, name]) => [field, { references: [name] }]),
    ),
  }));
  return { format_version: '1.2', resource_changes, configuration: { root_module: { resources } } };
}

const inNewProject = { project: 'google_project.refunds.project_id' };

const newProject = planOf({
  'google_project.refunds': {
    after: { name: 'payments-refunds-prod', folder_id: '5000', labels: { team: 'payments', env: 'prod' } },
    unknown: ['project_id', 'number'],
    from: { project_id: 'random_id.suffix.hex' },
  },
  'random_id.suffix': { after: { byte_length: 2 }, unknown: ['hex'] },
  'google_project_iam_audit_config.all': {
    after: {
      service: 'allServices',
      audit_log_config: ['ADMIN_READ', 'DATA_READ', 'DATA_WRITE'].map((log_type) => ({ log_type })),
    },
    from: inNewProject,
  },
  'google_project_service.run': { after: { service: 'run.googleapis.com' }, from: inNewProject },
  'google_service_account.app': { after: { account_id: 'refunds' }, unknown: ['member'], from: inNewProject },
  'google_project_iam_member.logs': {
    after: { role: 'roles/logging.logWriter' },
    from: { ...inNewProject, member: 'google_service_account.app.member' },
  },
});

const viewers = {
  project: 'payments-api-prod',
  role: 'roles/viewer',
  member: 'group:payments@larkspur.example',
};

const cleanUp = planOf({
  'google_compute_shared_vpc_service_project.payments': {
    before: { host_project: 'net-host-prod', service_project: 'payments-api-prod' },
  },
  'google_project_iam_member.viewers': { before: viewers },
  'google_project_iam_member.team': { after: viewers },
  'google_compute_firewall.debug': {
    after: {
      ...{ project: 'payments-api-prod', name: 'allow-debug', network: 'main', target_tags: ['app'] },
      source_ranges: ['0.0.0.0/0'],
      allow: [{ protocol: 'tcp', ports: ['22'] }],
    },
  },
});

export const samplePlans: Record<'small' | 'large', SamplePlan[]> = {
  small: [{ label: 'Try a sample plan', plan: companyPlan }],
  large: [
    { label: 'Try a new project', plan: newProject },
    { label: 'Try a risky clean-up', plan: cleanUp },
  ],
};
