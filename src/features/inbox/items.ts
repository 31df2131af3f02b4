import type { Actor } from "#core/actor.ts";
import type { Page } from "#core/page.ts";

/** In the order of the page: first what holds up someone else. */
export const sectionNames = ["approvals", "threads", "mentions", "failures", "tasks"] as const;
export type SectionName = (typeof sectionNames)[number];

/** What is in the others leaves only when it is dealt with. */
export const dismissibleNames = ["mentions", "failures"] as const;
export type DismissibleName = (typeof dismissibleNames)[number];

export interface InboxItem {
  id: string;
  title: string;
  detail: string;
  /** That of the run, thread or task. */
  state?: string;
  /** Who asks, or wrote. */
  from?: string;
  at: string;
  /** The page that shows it, below the base link. */
  page: string;
}

export interface Section {
  /** Only what the actor may see today. */
  page(actor: Actor, limit: number, cursor?: string | null): Page<InboxItem>;
}

export interface DismissibleSection extends Section {
  /** Gives the IDs of the items that changed. With no `ids` it takes the newest `mostDismissed`. */
  setDismissed(actor: Actor, isDismissed: boolean, ids?: number[]): number[];
}

export const mostDismissed = 1000;
