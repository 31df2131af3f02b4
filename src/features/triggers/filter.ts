import type { HookEvent } from "./events.ts";
import type { TriggerRow } from "./tables.ts";

/** `*` stands for any text, slashes included. Unlike a regular expression, this never backtracks. */
export function matches(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && text.length - last.length >= at;
}

const matchesAny = (patterns: readonly string[], text: string): boolean =>
  patterns.some((pattern) => matches(pattern, text));

/** Why the trigger takes no notice of the event; null if it does. */
export function whyIgnored(trigger: TriggerRow, event: HookEvent): string | null {
  const { name, action, branch, tag } = event;
  if (name === "ping") return "a ping: the link and the secret are right";
  const whole = action ? `${name}.${action}` : name;
  if (![name, whole].some((text) => matchesAny(trigger.events, text.toLowerCase())))
    return `the event ${whole} is not among the trigger's events`;
  if (event.fromFork && !trigger.forks) return "it comes from a fork";
  if (tag && trigger.tags.length > 0 && !matchesAny(trigger.tags, tag))
    return `the tag ${tag} is not among the trigger's tags`;

  if (!branch) return null;
  if (trigger.branches.length > 0)
    return matchesAny(trigger.branches, branch)
      ? null
      : `the branch ${branch} is not among the trigger's branches`;
  // Only a forge says which branch is the default.
  const passes = trigger.sender === "generic" || branch === event.defaultBranch;
  return passes ? null : `the branch ${branch} is not the repository's default one`;
}
