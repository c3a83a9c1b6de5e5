import { awaitedKeys, type Forecast } from '@/lib/core/forecast';
import { log } from '@/lib/log';
import { openVault, type Vault } from '@/lib/platform/secrets/vault';
import type { Settings } from '@/lib/platform/settings/settings';
import { storableJson } from '@/lib/util/storable-json';
import { sortedSet } from '@/lib/util/sets';

// A guess can be checked against a digest. So the forecast of a plan that holds secrets is stored encrypted.

/** Where it is sealed, the rest is only what a review's page shows. */
export type StoredForecast = Forecast & { sealed?: string };

export const reviewVault = (settings: Settings): Vault => openVault(settings, 'reviews');

function withoutDigests({ expectations }: Forecast): Forecast {
  return {
    expectations: expectations.map((expectation) => ({
      ...expectation,
      resource: '',
      owner: undefined,
      parts: expectation.parts.map((part) => ({ ...part, adds: [], removes: [], topics: [] })),
    })),
    bindings: {},
    findings: [],
  };
}

/** A review's columns for its forecast. With a vault, they hold no digest. */
export async function forecastColumns(
  forecast: Forecast,
  vault?: Vault,
): Promise<{ forecast: object; awaits: string[] }> {
  const keys = awaitedKeys(forecast);
  const stored = vault ? { ...withoutDigests(forecast), sealed: await vault.seal(forecast) } : forecast;
  return {
    forecast: JSON.parse(storableJson(JSON.stringify(stored))) as object,
    awaits: vault ? sortedSet(keys.map((key) => key.replace(/ .*/, ''))) : keys,
  };
}

/** Undefined where it was sealed with another key. */
export async function openForecast(
  sealed: string,
  vault: Vault,
  link: string,
): Promise<Forecast | undefined> {
  return vault.open<Forecast>(sealed).catch(() => {
    log.warn(
      { link },
      'A review was recorded with another PLUMBLINE_SECRET_KEY, so its apply cannot be confirmed',
    );
    return undefined;
  });
}
