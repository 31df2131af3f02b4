import type { Base } from "#core/base.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { SecretServices } from "#features/secrets/index.ts";
import { NomadApi } from "./api.ts";
import { Placements } from "./placements.ts";
import { NomadSettings } from "./settings.ts";
import { NomadSite } from "./site.ts";
import { Sweeper } from "./sweeper.ts";

export interface NomadServices {
  nomad: { api: NomadApi; settings: NomadSettings; placements: Placements; site: NomadSite };
}

export function createNomad(deps: Base & FolderServices & RunServices & SecretServices): NomadServices {
  const settings = new NomadSettings(deps.db, deps.vault);
  const api = new NomadApi(settings);
  const placements = new Placements({ ...deps, settings });
  const sweeper = new Sweeper({ ...deps, api });
  const site = new NomadSite({ ...deps, api, settings, placements, sweeper });

  deps.runs.setSite(site);
  deps.lifecycle.onStart(() => void sweeper.sweep());
  deps.lifecycle.onStop(() => sweeper.close());
  return { nomad: { api, settings, placements, site } };
}
