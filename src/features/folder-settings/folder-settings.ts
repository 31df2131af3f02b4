import { type Actor, can, isAdmin, requirePermission } from "#core/actor.ts";
import { AppError, forbidden, invalid } from "#core/errors.ts";
import { enclosingFolders, isWithin, rootFolder, seesFolder } from "#core/folder-scope.ts";
import type { JobIdentity } from "#features/folders/types.ts";
import type { Users } from "#features/users/users.ts";
import { describeMinute, isOpen, minuteOfWeek, nextOpening, parseHours } from "./hours.ts";
import type { Reporting } from "./reporting.ts";
import type { RuleStore } from "./store.ts";
import type { FolderRules, Rules } from "./tables.ts";
import type { TimeZone } from "./time-zone.ts";

/** A job, with the other names that it goes by. The rules of all of them apply. */
export type Target = JobIdentity & { twins?: readonly JobIdentity[] };

export interface Override {
  force?: boolean;
  reason?: string | null;
}

/** Rules that bind a target, and whose they are. */
interface Binding {
  folder: string;
  job?: string;
  rules: Rules;
}

/** Decides who may run what, and when. */
export class FolderSettings {
  constructor(
    private readonly store: RuleStore,
    private readonly users: Users,
    private readonly zone: TimeZone,
  ) {}

  /** The instance's zone, such as `Europe/Berlin`. */
  timeZone(): string {
    return this.zone.get();
  }

  /** Says nothing of hours, which pass and can be forced. */
  mayRun(actor: Actor, target: Target): boolean {
    return can(actor, "run") && seesFolder(actor, target.path) && !this.barrier(actor, target);
  }

  requireRun(actor: Actor, target: Target): void {
    requirePermission(actor, "run");
    if (!seesFolder(actor, target.path)) throw forbidden("you are limited to other folders");
    this.requireAllowed(actor, target);
  }

  /** The allow lists alone, for a job that takes another permission than `run`. */
  requireAllowed(actor: Actor, target: Target): void {
    const barrier = this.barrier(actor, target);
    if (!barrier) return;
    const who = this.isListed(actor, barrier.rules.allow) ? `${actor.limitedBy?.name} is` : "you are";
    throw forbidden(`${who} not on the allow list of ${describe(barrier)}${sideDoor(barrier, target)}`);
  }

  /** Returns true when the hours are closed and `force` passed them. */
  requireOpen(target: Target, { force, reason }: Override = {}): boolean {
    const limits = identitiesOf(target)
      .flatMap((identity) => this.hourBindings(identity))
      .map((binding) => ({ ...binding, hours: parseHours(binding.rules.hours ?? []) }));
    if (limits.length === 0) return false;

    const zone = this.timeZone();
    const minute = minuteOfWeek(new Date(), zone);
    const closed = limits.find(({ hours }) => !isOpen(hours, minute));
    if (!closed) return false;
    if (force && reason?.trim()) return true;
    if (force) throw invalid("force needs a reason");

    const opening = nextOpening(
      limits.map(({ hours }) => hours),
      minute,
    );
    const next =
      opening === undefined ? "the hours that apply never overlap" : `it opens ${describeMinute(opening)}`;
    const closedHours =
      `outside the hours of ${describe(closed)} (${closed.rules.hours?.join("; ")}, ${zone})` +
      `${sideDoor(closed, target)}: ${next}`;
    throw new AppError("forbidden", closedHours, { closedHours });
  }

  needsApproval(target: Target): boolean {
    return identitiesOf(target).some((identity) =>
      this.bindings(identity).some(({ rules }) => rules.approval),
    );
  }

  /** In seconds: the job's own, or else that of the nearest folder that has one. */
  timeoutOf(target: Target): number | undefined {
    const bindings = identitiesOf(target).flatMap((identity) =>
      this.bindings({ ...identity, declared: true }),
    );
    const timed = bindings.filter(({ rules }) => rules.timeout);
    return (timed.find(({ job }) => job !== undefined) ?? timed[0])?.rules.timeout;
  }

  /** Those set on the folder itself, without what it inherits. */
  rulesOf(folder: string): FolderRules | undefined {
    return this.store.all().get(folder);
  }

  /** The job's own, or else for a job that its folder declares that of the nearest folder that has one. */
  reportingOf(target: JobIdentity): Reporting | undefined {
    return this.bindings({ ...target, declared: true }).find(
      ({ job, rules }) => rules.reporting && (target.declared || job !== undefined),
    )?.rules.reporting;
  }

  /** Whether `other` is on an allow list, in a folder of theirs, that the actor is not on. */
  isOutranked(actor: Actor, other: Actor): boolean {
    const reaches = (folder: string): boolean =>
      folder === rootFolder ||
      seesFolder(other, folder) ||
      Boolean(other.folders?.some((own) => isWithin(own, folder)));
    return [...this.store.all()]
      .flatMap(([folder, rules]): Rules[] => (reaches(folder) ? [rules, ...rules.jobs] : []))
      .some(({ allow }) => this.isListed(other, allow) && !this.isListed(actor, allow));
  }

  /** Whether the actor's own user has a place on a list. Admins always have. */
  isListed(actor: Actor, allow: Rules["allow"]): boolean {
    if (!allow || isAdmin(actor) || allow.includes(actor.userId)) return true;
    // A limited actor carries the lower of two roles, while each user is listed under their own.
    const role = actor.limitedBy ? this.users.byId(actor.userId)?.role : actor.role;
    return role === "admin" || allow.includes(role ?? "");
  }

  private barrier(actor: Actor, target: Target): Binding | undefined {
    const { limitedBy } = actor;
    const bars = ({ rules: { allow } }: Binding): boolean =>
      !this.isListed(actor, allow) || (limitedBy !== null && !this.isListed(limitedBy, allow));
    for (const identity of identitiesOf(target)) {
      const barrier = this.bindings(identity).find(bars);
      if (barrier) return barrier;
    }
    return undefined;
  }

  /** A job's own hours replace its folder's, and no other's. */
  private hourBindings(identity: JobIdentity): Binding[] {
    const all = this.bindings(identity).filter(({ rules }) => rules.hours);
    const replaces = all.some(({ folder, job }) => folder === identity.path && job === identity.job);
    return all.filter(({ folder, job }) => !(replaces && folder === identity.path && job === undefined));
  }

  /** From the job outwards. What no file declares could do any job's work, so all their rules bind it. */
  private bindings(target: JobIdentity): Binding[] {
    const all = this.store.all();
    const found: Binding[] = [];
    if (all.size === 0) return found;
    for (const folder of enclosingFolders(target.path)) {
      const rules = all.get(folder);
      if (!rules) continue;
      for (const job of rules.jobs) {
        const binds = !target.declared || (folder === target.path && job.id === target.job);
        if (binds) found.push({ folder, job: job.id, rules: job });
      }
      found.push({ folder, rules });
    }
    return found;
  }
}

function identitiesOf(target: Target): JobIdentity[] {
  return [target, ...(target.twins ?? [])];
}

function describe({ folder, job }: Binding): string {
  const place = folder === rootFolder ? "the root folder" : `the folder ${folder}`;
  return job === undefined ? place : `the job ${job} in ${place}`;
}

function sideDoor({ job }: Binding, target: Target): string {
  return job === undefined || job === target.job ? "" : `, whose rules hold for ${target.job} too`;
}
