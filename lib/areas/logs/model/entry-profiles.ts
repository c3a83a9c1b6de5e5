import type { Vocabulary } from './vocabulary';

/**
 * What services put in their Data Access entries. docs/limits.md says what is assumed beyond these sources:
 *
 * - Methods: json/audit/service_catalog.json in github.com/googleapis/google-cloudevents, and the audit logging pages of
 *   Cloud Storage, GKE, Cloud Logging and Resource Manager.
 * - Resource types and labels: docs.cloud.google.com/logging/docs/api/v2/resource-list, and the sample entries in
 *   GoogleCloudPlatform/security-analytics, GoogleCloudPlatform/gcpdiag and panther-labs/panther-analysis.
 * - Kubernetes API calls, which have no severity: the samples in elastic/integrations, packages/gcp.
 */
export interface Profile {
  methods?: Vocabulary;
  resourceTypes?: Vocabulary;
  resourceNames?: Vocabulary;
  /** Of its resources, other than `project_id`. Where all its types are known, so are these. */
  labels?: string[];
  /** Text that only its callers' names hold. */
  callerMark?: string;
  /** Matches the types and field names that only its `metadata`, `serviceData` and `request` have. */
  details?: RegExp;
  hasNoSeverity?: true;
}

const words = (names: string): string[] => names.split(' ');
const under = (prefix: string, names: string): string[] => words(names).map((name) => prefix + name);
const exactly = (...known: string[]): Vocabulary => ({ known, only: 'known' });
const including = (...known: string[]): Vocabulary => ({ known });

/** Methods that many APIs mix in. */
export const commonMethods = [
  'GetIamPolicy',
  ...under('google.iam.v1.IAMPolicy.', 'GetIamPolicy TestIamPermissions'),
  ...under('google.cloud.location.Locations.', 'GetLocation ListLocations'),
  ...under('google.longrunning.Operations.', 'GetOperation ListOperations'),
];

function api(prefixes: string[], known: string[] = [], marks: string[] = []): Vocabulary {
  return { prefixes, known: [...known, ...commonMethods], marks, only: 'prefixed' };
}

/** Types on which any service may write. */
export const commonResourceTypes = ['audited_resource', 'api', 'project', 'folder', 'organization'];

/** Types of workloads' own logs and of request logs, on which no audit entry has been seen. */
export const unauditedResourceTypes: Vocabulary = {
  known: ['container', 'gke_container', 'dataflow_step', 'dns_query', 'nat_gateway', 'tcp_ssl_proxy_rule'],
  marks: [...under('k8s_', 'container pod node control_plane'), 'load_balancer', 'lb_rule'],
};

/** Methods that only the Admin Activity log has. */
export const adminMethods: Vocabulary = {
  known: under('storage.buckets.', 'create delete update'),
  marks: ['setiampolicy', 'setiampermissions'],
};

/** A service whose profile does not list one of these labels does not have it. */
export const distinctLabels = [
  ...['container_name', 'pod_name', 'node_name', 'namespace_name', 'cluster_name'],
  ...['bucket_name', 'key_ring_id', 'crypto_key_id'],
];

export const kubernetes = 'k8s.io';

const byApi: Record<string, Profile> = {
  aiplatform: { methods: api(['google.cloud.aiplatform.']) },
  appengine: {
    methods: api(['google.appengine.', 'com.google.']),
    resourceTypes: including('gae_app'),
    labels: ['module_id', 'version_id'],
  },
  artifactregistry: {
    methods: { prefixes: ['google.devtools.artifactregistry.', 'Docker-'], marks: ['docker-'] },
  },
  bigquery: {
    methods: api(
      [
        ...under('google.cloud.bigquery.', 'v2. storage.'),
        ...words('jobservice. tabledataservice. tableservice. datasetservice.'),
      ],
      [
        ...under('google.cloud.bigquery.v2.', 'JobService.InsertJob JobService.Query TableDataService.List'),
        'google.cloud.bigquery.storage.v1.BigQueryRead.CreateReadSession',
        ...under('jobservice.', 'insert query jobcompleted getqueryresults'),
      ],
      ['jobservice.jobcompleted', 'tabledataservice'],
    ),
    resourceTypes: exactly(...under('bigquery_', 'resource project dataset')),
    labels: ['location', 'dataset_id'],
    details: /bigquery|jobCompletedEvent|jobChange|jobInsertion|tableData(Read|Change)/i,
  },
  bigtable: { methods: api(['google.bigtable.']) },
  bigtableadmin: { methods: api(['google.bigtable.admin.']) },
  cloudbuild: { methods: api(['google.devtools.cloudbuild.']), resourceTypes: including('build') },
  cloudfunctions: {
    methods: api(['google.cloud.functions.']),
    resourceTypes: including('cloud_function'),
    labels: ['function_name', 'region'],
  },
  cloudkms: {
    methods: {
      ...exactly(
        ...words('Encrypt Decrypt RawEncrypt RawDecrypt AsymmetricSign AsymmetricDecrypt MacSign MacVerify'),
        ...under(
          'Get',
          'KeyRing CryptoKey CryptoKeyVersion PublicKey ImportJob EkmConnection EkmConfig IamPolicy',
        ),
        ...under('List', 'KeyRings CryptoKeys CryptoKeyVersions ImportJobs EkmConnections'),
        ...['GenerateRandomBytes', 'VerifyConnectivity'],
      ),
      prefixes: ['google.cloud.kms.'],
    },
    resourceTypes: {
      ...exactly(...under('cloudkms_', 'keyring cryptokey cryptokeyversion')),
      marks: ['cloudkms'],
    },
    resourceNames: { marks: ['keyrings/', 'cryptokeys/'] },
    labels: ['location', 'key_ring_id', 'crypto_key_id', 'crypto_key_version_id'],
  },
  cloudresourcemanager: {
    methods: { known: ['GetProject', 'GetIamPolicy'], prefixes: ['google.cloud.resourcemanager.'] },
    resourceTypes: including('project'),
  },
  cloudscheduler: { resourceTypes: including('cloud_scheduler_job') },
  cloudsql: {
    methods: api(['cloudsql.'], under('cloudsql.instances.', 'get list connect query'), ['cloudsql.']),
    resourceTypes: including('cloudsql_database'),
    labels: ['database_id', 'region'],
    details: /(Pg|Mysql)AuditEntry|google\.cloud\.sql\./i,
  },
  cloudtasks: { resourceTypes: including('cloud_tasks_queue') },
  composer: { resourceTypes: { known: ['cloud_composer_environment'], marks: ['composer'] } },
  compute: {
    methods: api(
      words('compute. v1.compute. beta.compute. alpha.compute.'),
      under('v1.compute.instances.', 'get list aggregatedList'),
      ['compute.'],
    ),
    resourceTypes: { known: ['gce_instance', 'gce_subnetwork'], marks: ['gce_'] },
    labels: ['instance_id', 'zone', 'subnetwork_name', 'subnetwork_id'],
  },
  container: {
    methods: api(
      ['google.container.'],
      under('google.container.v1.ClusterManager.', 'GetCluster ListClusters'),
    ),
    resourceTypes: including('gke_cluster', 'gke_nodepool'),
    labels: ['cluster_name', 'location'],
  },
  dataproc: {
    methods: api(['google.cloud.dataproc.']),
    resourceTypes: { marks: ['dataproc'] },
    labels: ['cluster_name', 'region'],
  },
  datastore: { methods: api(['google.datastore.']) },
  dns: { methods: api(['dns.']), resourceTypes: including('dns_managed_zone') },
  firestore: { methods: api(['google.firestore.']) },
  iam: {
    methods: { known: ['google.iam.admin.v1.ListServiceAccounts'], prefixes: ['google.iam.admin.'] },
    resourceTypes: including('service_account', 'api'),
  },
  iamcredentials: {
    methods: exactly('GenerateAccessToken', 'GenerateIdToken', 'SignBlob', 'SignJwt'),
    resourceTypes: exactly('service_account'),
    labels: ['email_id', 'unique_id'],
  },
  iap: {
    methods: api(['google.cloud.iap.'], ['AuthorizeUser']),
    resourceTypes: including('gce_instance', 'gce_backend_service', 'gae_app', 'cloud_run_revision'),
    labels: ['instance_id', 'zone', 'backend_service_id'],
  },
  logging: { methods: api(['google.logging.'], ['google.logging.v2.LoggingServiceV2.ListLogs']) },
  monitoring: { methods: api(['google.monitoring.'], ['google.monitoring.v3.MetricService.ListTimeSeries']) },
  oslogin: { methods: api(['google.cloud.oslogin.']) },
  pubsub: {
    methods: api(['google.pubsub.']),
    resourceTypes: { known: ['pubsub_topic'], marks: ['pubsub_'] },
    labels: ['topic_id', 'subscription_id'],
  },
  redis: { resourceTypes: including('redis_instance') },
  run: {
    methods: api(['google.cloud.run.']),
    resourceTypes: { known: ['cloud_run_revision'], marks: ['cloud_run_'] },
    labels: ['service_name', 'revision_name', 'location'],
  },
  secretmanager: {
    methods: api(
      ['google.cloud.secretmanager.', 'google.cloud.secrets.'],
      under(
        'google.cloud.secretmanager.v1.SecretManagerService.',
        'AccessSecretVersion GetSecret ListSecrets',
      ),
      ['secretversion'],
    ),
    resourceTypes: exactly('audited_resource'),
  },
  servicedirectory: { labels: ['location', 'namespace_name', 'service_name'] },
  serviceusage: { methods: { prefixes: ['google.api.serviceusage.'] } },
  spanner: {
    methods: api(['google.spanner.']),
    resourceTypes: including('spanner_instance'),
    labels: ['instance_id', 'location'],
  },
  storage: {
    methods: {
      ...exactly(
        ...under('storage.objects.', 'get list create update delete restore'),
        ...under('storage.', 'buckets.get buckets.list getIamPermissions hmacKeys.get hmacKeys.list'),
        ...under('storage.multipartUploads.', 'uploadPart complete'),
      ),
      prefixes: ['storage.'],
      marks: ['storage.objects', 'storage.buckets', 'objects.get', 'objects.list'],
    },
    resourceTypes: { ...exactly('gcs_bucket'), marks: ['gcs_'] },
    resourceNames: { marks: ['projects/_/buckets/'] },
    labels: ['location', 'bucket_name'],
  },
  sts: { methods: api(['google.identity.sts.']), resourceTypes: exactly('audited_resource') },
};

/** By the name in `protoPayload.serviceName`. */
export const profiles = new Map<string, Profile>([
  ...Object.entries(byApi).map(([name, profile]) => [`${name}.googleapis.com`, profile] as const),
  [
    kubernetes,
    {
      methods: {
        known: [
          ...under('io.k8s.core.v1.', 'pods.get pods.list pods.watch secrets.get configmaps.get'),
          ...under('io.k8s.', 'get coordination.v1.leases.get'),
        ],
        // A custom resource's methods are named after its group's domain, backwards.
        prefixes: words('io. com. org. net. dev. sh. us.'),
        marks: ['k8s', 'leases', 'configmaps'],
        only: 'prefixed',
      },
      resourceTypes: { ...exactly('k8s_cluster'), marks: ['k8s'] },
      resourceNames: { marks: ['k8s.io/', 'core/v1/', 'namespaces/kube-', 'livez', 'readyz'] },
      labels: ['location', 'cluster_name'],
      callerMark: 'system:',
      hasNoSeverity: true,
    },
  ],
]);
