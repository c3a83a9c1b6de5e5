import { expect, it } from 'vitest';
import { dataAccessLog } from '@/lib/areas/logs/model/entries';
import { serviceRouter } from '@/lib/areas/logs/model/service-routes';
import { sinkModel } from '@/lib/areas/logs/model/sink';

const entries = { logId: dataAccessLog, source: ['projects/app'], services: ['storage.googleapis.com'] };

/** Of a project with a sink for each filter. */
function mostlyLost(filters) {
  const sinks = filters.map((filter, index) =>
    sinkModel.parse({
      name: index ? `sink-${index}` : '_Default',
      filter,
      destination: 'storage.googleapis.com/b',
    }),
  );
  const lost = serviceRouter({ levels: [{ name: 'projects/app', sinks }], destinations: new Map() })(
    entries,
  ).mostlyLost;
  return lost?.reason ?? lost;
}

it.each([
  [['sample(insertId, 0.49)'], 'filtered'],
  [['sample(insertId, 0.5)'], undefined],
  [['sample(insertId, 0.3)', 'sample(insertId, 0.4)'], 'filtered'],
  [['sample(insertId, 0.3)', 'NOT sample(insertId, 0.7)'], undefined],
  [['severity>INFO'], 'filtered'],
  [['severity>INFO', 'severity=INFO'], undefined],
  [['protoPayload.status.code!=0'], 'filtered'],
  [['severity>INFO OR "payroll"'], 'unknown'],
  [['sample(insertId, 0.1) "payroll"'], 'filtered'],
  [['-protoPayload.methodName:"objects.get"'], undefined],
])('sinks with the filters %j lose most entries: %s', (filters, reason) => {
  expect(mostlyLost(filters)).toBe(reason);
});
