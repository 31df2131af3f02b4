import type { Actor } from "#core/actor.ts";
import { seesFolder } from "#core/folder-scope.ts";
import type { Change, Subject } from "#features/approvals/subject.ts";
import type { RunRow } from "#features/runs/tables.ts";
import { branchCheck } from "#features/runs/types.ts";
import type { Sightings } from "./sightings.ts";
import type { CheckStore } from "./store.ts";
import type { ChangedFile } from "./tables.ts";

interface Deps {
  store: CheckStore;
  sightings: Sightings;
}

/** What an approver decides on when the run is a branch's: its head, and its job files beside the folder's. */
export function branchSubject({ store, sightings }: Deps, run: RunRow): Subject | undefined {
  const row = run.origin?.kind === branchCheck ? store.run(run.id) : undefined;
  if (!row) return undefined;
  return {
    branch: row.branch,
    refresh: () => sightings.look(row),
    version() {
      const head = sightings.last(row);
      // The worktree cannot change, so a remote that does not answer voids nothing.
      return { commitId: head && "commit" in head ? head.commit : row.commitId, stamp: "" };
    },
    changes: (actor) => (row.plan?.changed ?? []).map((change) => shownTo(actor, change)),
  };
}

function shownTo(actor: Actor, { path, change }: ChangedFile): Change {
  return seesFolder(actor, path)
    ? change
    : { hidden: "The branch changes a job file in a folder that you do not see" };
}
