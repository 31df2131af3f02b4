/** `read` also executes, `write` also reads, and `connect` reaches unix sockets. */
export type Access = "read" | "write" | "connect";

/** Access to a real path and all below it. One that leads through a link gives nothing. */
export interface Grant {
  path: string;
  access: Access[];
  /** Left out. The directories above these take no new entries, as Landlock's rules only allow. */
  except?: string[];
}

/** All that a confined run may touch, beside its own terminal. It signals only its own processes. */
export interface Policy {
  grants: Grant[];
  /** Whether sockets without a path, such as a desktop session's, are out of reach. */
  closesAbstractSockets: boolean;
  /** Made once confined, since the run may have put anything where they go. */
  links: Array<{ path: string; target: string }>;
}

export interface Confined {
  policy: Policy;
  program: string;
  argv: string[];
  cwd: string;
}

/** What a launcher is told: in its environment or, if it was started ahead, on descriptor 3. */
export interface Order extends Confined {
  /** Not the launcher's own, as `LD_PRELOAD` or `BUN_OPTIONS` would act on it before it has confined itself. */
  env: Record<string, string>;
}

export const orderVariable = "TASK_UI_CONFINE";

/** The launcher is gone before compiling its code could pay. */
export const launcherEnvironment = { BUN_JSC_useBaselineJIT: "0" };

/** The environment of a launcher that is given its order at once. */
export function packEnvironment(confined: Confined, env: Order["env"]): Record<string, string> {
  return { ...launcherEnvironment, [orderVariable]: JSON.stringify({ ...confined, env }) };
}
