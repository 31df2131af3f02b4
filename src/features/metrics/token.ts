import { isAdmin } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { notFound, unauthorized } from "#core/errors.ts";
import { defineSetting, type Setting } from "#core/settings.ts";
import { Listeners } from "#lib/listeners.ts";
import { hashSecret, randomSecret } from "#lib/secret.ts";
import { now } from "#lib/time.ts";

type Stored = { hash: string; createdAt: string } | null;

export interface MetricsStatus {
  url: string;
  /** When the token was made; null while metrics are off. */
  createdAt: string | null;
  /** Null until the first scrape since the server started. */
  scrapedAt: string | null;
}

/** The one token that reads the metrics. It is no user's, so it reaches nothing else and leaves with nobody. */
export class MetricsToken {
  /** Fires after the commit that makes or removes it. */
  readonly changed = new Listeners<[]>();
  private readonly setting: Setting<{ token: Stored }>;
  private scrapedAt: string | null = null;

  constructor(private readonly deps: Base) {
    this.setting = defineSetting<{ token: Stored }>(deps.db, "metrics", { token: null });
  }

  exists(): boolean {
    return this.setting.get().token !== null;
  }

  status(): MetricsStatus {
    const createdAt = this.setting.get().token?.createdAt ?? null;
    return { url: `${this.deps.config.url}/metrics`, createdAt, scrapedAt: this.scrapedAt };
  }

  /** Replaces any other. */
  create(): string {
    const secret = `tui_${randomSecret()}`;
    this.store({ hash: hashSecret(secret), createdAt: now() });
    return secret;
  }

  remove(): void {
    this.store(null);
  }

  admit(secret: string | undefined): void {
    const { token } = this.setting.get();
    if (!token) throw notFound("metrics are off; an admin turns them on under Settings, Monitoring");
    if (hashSecret(secret ?? "") !== token.hash) {
      throw unauthorized("send the metrics token as Authorization: Bearer <token>; no user's token will do");
    }
    this.scrapedAt = now();
  }

  private store(token: Stored): void {
    const { db, events } = this.deps;
    this.setting.update({ token });
    this.scrapedAt = null;
    db.afterCommit(() => this.changed.emit());
    events.publish({ topic: "metrics" }, isAdmin);
  }
}
