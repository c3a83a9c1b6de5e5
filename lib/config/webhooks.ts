import type { Config } from '@/lib/api/config';
import { postWebhook } from '@/lib/api/webhooks';
import { checkDestination } from '@/lib/notify/destination';
import { faultOfOptions } from '@/lib/notify/options';
import type { Settings } from '@/lib/platform/settings/settings';
import { messageOf } from '@/lib/util/words';
import { type ConfigFile, refusal } from './parse';

type Entry = NonNullable<Config['webhooks']>[number];
export type ResolvedWebhook = ReturnType<typeof postWebhook.input.parse> & {
  secret?: string;
};

async function resolve(
  settings: Settings,
  entry: Entry,
  fault: (key: string, remark: string) => Error,
): Promise<ResolvedWebhook> {
  const { urlFromEnv, secretFromEnv, tokenFromEnv, headersFromEnv, ...fields } = entry;
  function valueOf(key: string, variable: string): string {
    const value = settings.hookSecrets[variable];
    if (!value) throw fault(key, `${variable} is not set.`);
    return value;
  }
  const headers = Object.entries(headersFromEnv ?? {}).map(([name, variable]) => [
    name,
    valueOf('headersFromEnv', variable),
  ]);
  const { data, error } = postWebhook.input.safeParse({
    ...fields,
    url: valueOf('urlFromEnv', urlFromEnv),
    token: tokenFromEnv && valueOf('tokenFromEnv', tokenFromEnv),
    headers: headersFromEnv && (Object.fromEntries(headers) as object),
  });
  if (error) {
    const [[key = '', name = ''], remark] = [
      error.issues[0]?.path.map(String) ?? [],
      error.issues[0]?.message,
    ];
    const variable = { url: urlFromEnv, token: tokenFromEnv, headers: headersFromEnv?.[name] }[key];
    throw variable ? fault(`${key}FromEnv`, `the value of ${variable} ${remark}.`) : fault(key, `${remark}.`);
  }
  const [field, remark] = faultOfOptions(data.format, data) ?? [];
  if (field)
    throw fault(
      field === 'reports' ? field : `${field}FromEnv`,
      `${field === 'token' ? 'its value ' : ''}${remark}.`,
    );
  await checkDestination(new URL(data.url), { allow: settings.alerts.allow }).catch((cause: unknown) => {
    throw fault('urlFromEnv', messageOf(cause));
  });
  const secret = secretFromEnv && valueOf('secretFromEnv', secretFromEnv);
  if (secret && !/^whsec_([A-Za-z0-9+/]{4}){8,}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/.test(secret))
    throw fault(
      'secretFromEnv',
      `the value of ${secretFromEnv} must be whsec_ and then at least 24 bytes in base64.`,
    );
  return { ...data, secret };
}

/** The file's webhooks with the secrets that they name. It asks DNS, so it runs before any lock is taken. */
export function resolveWebhooks(
  settings: Settings,
  { config: { webhooks = [] }, at }: ConfigFile,
): Promise<ResolvedWebhook[]> {
  return Promise.all(
    webhooks.map(async (entry, index) => {
      const fault = (key: string, remark: string): Error => refusal([at(['webhooks', index, key], remark)]);
      if (webhooks.findIndex(({ name }) => name === entry.name) < index)
        throw fault('name', 'another webhook has this name.');
      return resolve(settings, entry, fault);
    }),
  );
}
