import { regionOf } from '@/lib/core/names';
import { providerSettings, type ProviderSettings, type Values } from '@/lib/core/planned-resource';
import { memoize } from '@/lib/util/memoize';
import { groupBy } from '@/lib/util/sets';
import { referencesIn } from './configuration';
import { fieldOf, textOf } from './shape';

/** The settings of one provider block, and which of them come from sensitive variables. */
interface Provider {
  settings: ProviderSettings;
  secrets: string[];
}

// A plan writes `"acme-${var.env}"` just as it does `var.env`, so a variable may hold only a part of a setting.
const wholeValues = { region: /^[a-z]+-[a-z]+\d+$/, zone: /^[a-z]+-[a-z]+\d+-[a-z]$/ };
const projectVariable = /(^|[_-])project([_-]?(id|name))?$/i;

/** `given` is from the command, which is meant for the default provider. */
function settingFrom(
  setting: keyof ProviderSettings,
  variable: string,
  value: string,
  given?: string,
): string {
  if (setting !== 'project') return wholeValues[setting].test(value) ? value : '';
  return projectVariable.test(variable) || !given ? value : given;
}

/** A resource that the plan creates: its block in the configuration, and its planned values. */
interface Creation {
  block: unknown;
  after: unknown;
}

const keyIn = (block: unknown): string => textOf(fieldOf(block, 'provider_config_key')) || 'google';

/** The provider writes its own project into most new resources that name none. */
function projectFilledInto({ block, after }: Creation): string {
  const expressions = fieldOf(block, 'expressions');
  return expressions && !fieldOf(expressions, 'project') ? textOf(fieldOf(after, 'project')) : '';
}

/** Gives the provider of a resource's block. `environment` fills in what the plan does not tell. */
export function providersOf(
  plan: Values,
  environment: ProviderSettings,
  creations: Creation[],
): (block: unknown) => Provider {
  const configs = fieldOf(plan.configuration, 'provider_config');
  const declared = fieldOf(fieldOf(plan.configuration, 'root_module'), 'variables');

  // A module that has no block of its own inherits the root's.
  function governingKey(block: unknown): string {
    const key = keyIn(block);
    return fieldOf(fieldOf(configs, key), 'expressions') ? key : key.slice(key.lastIndexOf(':') + 1);
  }
  const filledBy = groupBy(creations.filter(projectFilledInto), ({ block }) => governingKey(block));

  const providerAt = memoize((key) => {
    const config = fieldOf(configs, key);
    const [filled, otherwise] = new Set(filledBy.get(key)?.map(projectFilledInto));
    const provider: Provider = { settings: {}, secrets: [] };
    for (const setting of providerSettings) {
      const expression = fieldOf(fieldOf(config, 'expressions'), setting);
      const [only = '', another] = fieldOf(config, 'module_address') ? [] : referencesIn(expression);
      const variable = (!another && /^var\.([\w-]+)$/.exec(only)?.[1]) || '';
      const held = textOf(fieldOf(fieldOf(plan.variables, variable), 'value'));
      const given = fieldOf(config, 'alias') ? undefined : environment[setting];
      const value =
        textOf(fieldOf(expression, 'constant_value')) ||
        (setting === 'project' && !otherwise && filled) ||
        settingFrom(setting, variable, held, given) ||
        environment[setting];
      if (value) provider.settings[setting] = value;
      if (value && fieldOf(fieldOf(declared, variable), 'sensitive')) provider.secrets.push(value);
    }
    const { region, zone } = provider.settings;
    if (zone && !region) provider.settings.region = regionOf(zone);
    return provider;
  });
  return (block) => providerAt(governingKey(block));
}
