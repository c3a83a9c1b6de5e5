import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { exemptedMembers } from '@/lib/areas/audit/checks/exempted-members';
import { missingLogs } from '@/lib/areas/audit/checks/missing-logs';
import { parseIamPolicy } from '@/lib/core/iam/policy';
import { auditConfig } from '@/lib/simulator/model/resources';
import { hclString } from '@/lib/util/quote';
import { scratchFolder } from '@/test/support/process';

const storage = 'storage.googleapis.com';
const odd = "user:o'brien$(touch pwned)@example.com";
const live = {
  etag: 'BwY=',
  version: 3,
  bindings: [{ role: 'roles/owner', members: ['user:a@example.com'], condition: { expression: 'true' } }],
  auditConfigs: [
    auditConfig('allServices', ['ADMIN_READ']),
    auditConfig(storage, ['DATA_READ'], ['user:Keep@example.com', odd]),
  ],
};
const ownEntry = parseIamPolicy(live).auditConfigs[1];
const addWrites = missingLogs.fix({ project: 'projects/app', ownEntry, missing: ['DATA_WRITE'] });

/** Runs the fix's script with real jq and a gcloud that only reads and writes files here. */
function runScript(fix, policy, readStatus = 0) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'live.json'), policy ? JSON.stringify(policy) : '');
  const gcloud = `gcloud() { case "$*" in *get-iam-policy*) cat live.json; return ${readStatus};; *) cp "\${@: -1}" written.json;; esac; }`;
  const script = `${gcloud}\n${fix.steps.find(({ tool }) => tool === 'gcloud').code}`;
  const { status } = spawnSync('bash', ['-c', script], {
    cwd: folder,
    env: { PATH: process.env.PATH, TMPDIR: folder },
  });
  const file = join(folder, 'written.json');
  return { status, written: existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined };
}

describe('an audit fix', () => {
  it('prints the merged entry for both kinds of Terraform, and warns of the bill', () => {
    const [resource, block] = addWrites.steps.map(({ code }) => code);
    expect(resource).toContain('resource "google_project_iam_audit_config"');
    expect(block).toMatch(/^audit_config \{[^]*audit_log_configs \{/);
    for (const code of [resource, block])
      expect(code).toMatch(/DATA_READ[^]*user:keep@example.com[^]*DATA_WRITE/);
    expect(addWrites.notes.join()).toContain('billed');
    expect(hclString('${file("x")} %{if}')).toBe('"$${file(\\"x\\")} %%{if}"');
  });

  it('adds the log by script, keeping the etag and all else, and writes only once', () => {
    const { written } = runScript(addWrites, live);
    const entry = {
      service: storage,
      auditLogConfigs: [...live.auditConfigs[1].auditLogConfigs, { logType: 'DATA_WRITE' }],
    };
    expect(written).toEqual({ ...live, auditConfigs: [live.auditConfigs[0], entry] });
    expect(runScript(addWrites, written)).toEqual({ status: 0, written: undefined });
    expect(runScript(addWrites, { etag: 'ACAB' }).written).toEqual({
      etag: 'ACAB',
      auditConfigs: [auditConfig(storage, ['DATA_WRITE'])],
    });
  });

  it.each([
    ['fails', live, 1],
    ['has no etag', { bindings: [] }, 0],
    ['is empty', undefined, 0],
  ])('writes nothing if the read %s', (_, policy, readStatus) => {
    expect(runScript(addWrites, policy, readStatus).written).toBeUndefined();
  });

  it('removes only the named exemption, at its origin, whatever its name holds', () => {
    const fix = exemptedMembers.fix({ members: [odd], origins: [{ from: 'folders/2', entry: ownEntry }] });
    expect(fix.steps[0].code).toContain('google_folder_iam_audit_config');
    expect(runScript(fix, live).written.auditConfigs).toEqual([
      live.auditConfigs[0],
      auditConfig(storage, ['DATA_READ'], ['user:Keep@example.com']),
    ]);
  });
});
