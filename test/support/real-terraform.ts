import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { findNode } from '@/lib/simulator/model/cloud';
import { link } from '@/lib/simulator/model/resources';
import { googleError, listen, startService } from './loopback';
import { sendWrite } from './plan-world';
import { scratchFolder } from './process';

/** A folder with bin/terraform and plugins/, as conda-forge's terraform and terraform-provider-google make. */
export const terraformPrefix = process.env.TERRAFORM_PREFIX;

/** The simulator only reads. This takes the provider's calls about firewall rules and IAM policies. */
function serveWrites(cloud) {
  return startService(({ method, url: { pathname: path }, raw }) => {
    const [, owner, rest] = /^\/\w+\/v\d\/(projects\/[^/:]+)(.*)$/.exec(path) ?? [];
    const project = owner && findNode(cloud, owner);
    if (!project) return googleError(404, 'NOT_FOUND', path);
    if (method !== 'GET' && rest !== ':getIamPolicy')
      sendWrite(cloud, { method, url: path, body: JSON.parse(raw) });
    if (rest.endsWith('IamPolicy')) return [200, { ...project.policy, etag: 'BwE=' }];
    if (method !== 'GET') return [200, { name: 'operation-1', status: 'DONE' }];
    const rule = project.firewalls.find(({ name }) => rest === `/global/firewalls/${name}`);
    return rule
      ? [200, { ...rule, selfLink: link(project.id, rest.slice(1)) }]
      : googleError(404, 'NOT_FOUND', path);
  });
}

/** The provider tries again after a dropped connection, but not after a refusal. */
async function closedProxy() {
  const proxy = createServer((_, response) => response.writeHead(403).end());
  proxy.on('connect', (_, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  return `http://127.0.0.1:${await listen(proxy)}`;
}

/** Terraform and Google's provider, writing to the simulated cloud. Whatever else they ask for meets a closed proxy. */
export async function realTerraform(cloud) {
  const cwd = scratchFolder();
  const [endpoint, proxy] = await Promise.all([serveWrites(cloud), closedProxy()]);
  const ending = new AbortController();
  onTestFinished(() => ending.abort());
  const env = {
    ...{ PATH: process.env.PATH, HOME: cwd, CHECKPOINT_DISABLE: '1', TF_CLI_ARGS: '-no-color' },
    ...{ HTTP_PROXY: proxy, HTTPS_PROXY: proxy, GCE_METADATA_HOST: new URL(proxy).host },
    GOOGLE_OAUTH_ACCESS_TOKEN: 'test-token',
    GOOGLE_COMPUTE_CUSTOM_ENDPOINT: `${endpoint}/compute/v1/`,
    GOOGLE_RESOURCE_MANAGER_CUSTOM_ENDPOINT: `${endpoint}/crm/v1/`,
  };
  const run = async (...args) =>
    (
      await promisify(execFile)(join(terraformPrefix, 'bin/terraform'), args, {
        cwd,
        env,
        signal: ending.signal,
      })
    ).stdout;
  return {
    async plan(configuration) {
      writeFileSync(join(cwd, 'main.tf'), configuration);
      await run('init', '-backend=false', `-plugin-dir=${join(terraformPrefix, 'plugins')}`);
      await run('plan', '-input=false', '-out=tfplan');
      return run('show', '-json', 'tfplan');
    },
    apply: () => run('apply', '-input=false', 'tfplan'),
  };
}
