import { eq, sql } from "drizzle-orm";
import { isAdmin } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { fail, notFound } from "#core/errors.ts";
import type { Events } from "#core/events.ts";
import type { SecretServices } from "#features/secrets/index.ts";
import { once } from "#lib/once.ts";
import type { Endpoint } from "./formats.ts";
import { type ReceiverRow, receivers } from "./tables.ts";

const endpointLabel = (id: string): string => `the address of the receiver ${id}`;

export function announce(events: Events, id: string): void {
  events.publish({ topic: "receivers", id }, isAdmin);
}

export class ReceiverStore {
  private readonly queries = once(() => {
    const all = () => this.deps.db.select().from(receivers);
    return {
      all: all().orderBy(receivers.id).prepare(),
      byId: all()
        .where(eq(receivers.id, sql.placeholder("id")))
        .prepare(),
    };
  });

  constructor(private readonly deps: Base & SecretServices) {}

  all(): ReceiverRow[] {
    return this.queries().all.all();
  }

  require(id: string): ReceiverRow {
    return this.queries().byId.get({ id }) ?? fail(notFound(`there is no receiver ${id.slice(0, 100)}`));
  }

  save(row: ReceiverRow): void {
    this.deps.db.insert(receivers).values(row).onConflictDoUpdate({ target: receivers.id, set: row }).run();
    announce(this.deps.events, row.id);
  }

  remove({ id }: ReceiverRow): void {
    this.deps.db.delete(receivers).where(eq(receivers.id, id)).run();
    announce(this.deps.events, id);
  }

  seal(id: string, endpoint: Endpoint): string {
    return this.deps.vault.seal(JSON.stringify(endpoint), endpointLabel(id));
  }

  endpointOf({ id, sealedEndpoint }: ReceiverRow): Endpoint {
    return JSON.parse(this.deps.vault.open(sealedEndpoint, endpointLabel(id)));
  }
}
