/** Most agents are under gcp-sa-. These are the rest. */
const otherAgentDomains = new Set(
  `bigquery-encryption cloud-cdn-fill cloud-filer cloud-memcache-sa cloud-ml cloud-ml.google.com cloud-redis cloud-tpu
  cloudcomposer-accounts compute-system container-analysis container-engine-robot containerregistry
  crashlytics-bigquery-prod dataflow-service-producer-prod dataproc-accounts dlp-api endpoints-portal fcm-bq-export-prod
  firebase-rules firebase-sa-management gae-api-prod gae-api-prod.google.com gcf-admin-robot gcp-gae-service
  genomics-api.google.com gs-project-accounts https-lb performance-bq-export-prod predictions-bq-export-prod
  remotebuildexecution security-center-api serverless-robot-prod service-consumer-management service-networking
  sourcerepo-service-accounts storage-transfer-service`.split(/\s+/),
);

/** Anyone can name an account service-123, so Google's agents are known by their domains. */
export function isAgentAddress(email: string): boolean {
  const [, host = '', isOfProject] = /@(.+?)(\.iam)?\.gserviceaccount\.com$/.exec(email) ?? [];
  return isOfProject
    ? /^gcp-(sa|ri)-/.test(host) || otherAgentDomains.has(host)
    : ['cloudservices', 'cloudbuild', 'system'].includes(host);
}
