import { parseAsString, parseAsStringLiteral } from 'nuqs';
import { subsetParameters } from '@/components/filters/subset-filters';
import { severities } from '@/lib/core/severity';

/** Those that narrow fixes too. */
export const findingParameters = {
  ...subsetParameters,
  severity: parseAsStringLiteral(severities),
  project: parseAsString,
  check: parseAsString,
  since: parseAsString,
};
