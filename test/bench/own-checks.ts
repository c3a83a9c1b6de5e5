import { launch } from '@/test/support/launch';
import { report } from './measure';
import { withFleet } from './rig';

const shapes = [
  (n) => ['instance', `resource.interfaces.exists(i, i.external) || 'banned-${n}' in resource.tags`],
  (n) => [
    'firewall-rule',
    `resource.action == 'allow' && resource.ports.exists(p, p.first <= ${n} && ${n} <= p.last)`,
  ],
  (n) => ['project', `project.labels.team == 'team-${n}' && !('cost-center' in project.labels)`],
  (n) => [
    'iam-policy',
    `resource.bindings.exists(b, b.members.exists(m, m.endsWith('@outside-${n}.example')))`,
  ],
  (n) => ['services', `'banned-${n}.googleapis.com' in resource.enabled`],
];
const checks = Array.from({ length: 50 }, (_, n) => {
  const [kind, when] = shapes[n % shapes.length](n);
  return { id: `own.check-${n}`, kind, when, severity: 'medium', title: `Check ${n}` };
});

await withFleet(10_000, ({ env, poll, withCommand }) =>
  withCommand('worker', { PLUMBLINE_SOURCE: 'assets' }, async () => {
    await poll();
    const before = await poll();
    const start = performance.now();
    const input = JSON.stringify({ checks });
    const { code, stdout, stderr } = await launch(['config', 'apply', '-', '--json'], env, { input }).ended;
    if (code) throw new Error(stderr);
    const { openCount } = JSON.parse(stdout);
    const seconds = (performance.now() - start) / 1000;
    report(
      'Apply 50 own checks to 10,000 projects',
      `${seconds.toFixed(1)} s, ${openCount} findings`,
      '30 s',
    );
    const after = await poll();
    report(
      'An unchanged poll with them',
      `${after.seconds.toFixed(1)} s`,
      `${before.seconds.toFixed(1)} s, as without`,
    );
  }),
);
