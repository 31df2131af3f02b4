import { conflict, fail, invalid } from "#core/errors.ts";
import { defineSetting, type Setting } from "#core/settings.ts";
import type { Db } from "#db/database.ts";
import type { Vault } from "#features/secrets/vault.ts";
import { Listeners } from "#lib/listeners.ts";
import type { NomadAddress } from "#supervisor/protocol.ts";

interface Open {
  address: string | null;
  namespace: string;
  region: string | null;
  /** PEM. */
  caCertificate: string | null;
  clientCertificate: string | null;
  /** Each takes up to three connections, and Nomad allows one address 100 unless told otherwise. */
  runsAtOnce: number;
}

/** Stored sealed. */
interface Closed {
  token: string | null;
  clientKey: string | null;
}

export type NomadSettingsView = Open & { hasToken: boolean; hasClientKey: boolean };

export interface Connection extends Pick<NomadAddress, "token" | "tls"> {
  /** A link into Nomad's API, with the namespace and the region. */
  url(path: string): string;
}

const defaults: Open & Closed = {
  address: null,
  namespace: "default",
  region: null,
  caCertificate: null,
  clientCertificate: null,
  runsAtOnce: 30,
  token: null,
  clientKey: null,
};
const labels = { token: "Nomad's token", clientKey: "the client key for Nomad" };

/** How to reach Nomad. */
export class NomadSettings {
  readonly changed = new Listeners<[]>();
  private readonly stored: Setting<Open & Closed>;

  constructor(
    db: Db,
    private readonly vault: Vault,
  ) {
    this.stored = defineSetting(db, "nomad", defaults);
  }

  view(): NomadSettingsView {
    const { token, clientKey, ...open } = this.stored.get();
    return { ...open, hasToken: token !== null, hasClientKey: clientKey !== null };
  }

  update({ token, clientKey, ...open }: Partial<Open & Closed>): NomadSettingsView {
    const address = open.address && checkedAddress(open.address);
    // A stored token never follows the address to another server.
    const kept = address === undefined || address === this.stored.get().address ? undefined : null;
    const seal = (value: string | null | undefined, label: string): string | null | undefined =>
      value ? this.vault.seal(value, label) : value === undefined ? kept : null;
    this.stored.update({
      ...open,
      address,
      token: seal(token, labels.token),
      clientKey: seal(clientKey, labels.clientKey),
    });
    this.changed.emit();
    return this.view();
  }

  connection(): Connection {
    const { address, namespace, region, token, clientKey, caCertificate, clientCertificate } =
      this.stored.get();
    const base = address ?? fail(conflict("Nomad has no address; an admin sets it under Settings, Nomad"));
    return {
      token: token ? this.vault.open(token, labels.token) : "",
      tls: {
        ca: caCertificate ?? undefined,
        cert: clientCertificate ?? undefined,
        key: clientKey ? this.vault.open(clientKey, labels.clientKey) : undefined,
      },
      url(path: string): string {
        const url = new URL(`${base}/v1/${path}`);
        url.searchParams.set("namespace", namespace);
        if (region) url.searchParams.set("region", region);
        return url.href;
      },
    };
  }
}

function checkedAddress(text: string): string {
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash)
    throw invalid("address must be a plain http or https link, such as https://nomad.example.com:4646");
  return url.href.replace(/\/+$/, "");
}
