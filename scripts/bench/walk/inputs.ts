import { once } from "#lib/once.ts";
import type { Json } from "#tests/support/caller.ts";
import { Arguments, fileFor } from "#tests/support/everything/arguments.ts";
import type { Walk } from "./walk.ts";

/** What a call needs beyond its arguments' usual values: mostly something of its own to use up. */
export type Prepare = (walk: Walk, input: Json) => Promise<object> | object;

const byName = new Map(Arguments.all().map((args) => [args.operation.name, args]));
let made = 0;

/** A number for a name that no call has used. */
export const serial = (): number => ++made;

/** By operation, from the default exports in features/. Those use this file, so they load late. */
const preparations = once((): Record<string, Prepare> => {
  const names = [...new Bun.Glob("features/*.ts").scanSync({ cwd: import.meta.dir, absolute: true })];
  return Object.assign({}, ...names.map((name) => require(name).default));
});

/** A program that each walk starts when it first needs it. */
export function perWalk<T extends AsyncDisposable>(start: () => Promise<T>): (walk: Walk) => Promise<T> {
  const started = new WeakMap<Walk, Promise<T>>();
  return (walk) => started.getOrInsertComputed(walk, async () => walk.owned.use(await start()));
}

/** Calls another operation as the user, with the least that it takes. */
export async function call(walk: Walk, name: string, more: object = {}): Promise<Json> {
  const args = byName.get(name) as Arguments;
  return walk.browser.call(
    name,
    { ...(await prepare(walk, args)), ...more },
    args.operation.upload && fileFor(name),
  );
}

/** Makes what the write names, by the operation that does so, and gives the write its IDs. */
export const fresh =
  (maker: string, from: Record<string, string> = {}): Prepare =>
  async (walk, input) => {
    const answer = await call(walk, maker);
    return Object.fromEntries(
      Object.keys(input).map((field) => [field, answer[from[field] ?? field] ?? input[field]]),
    );
  };

export const after =
  (name: string): Prepare =>
  async (walk) => {
    await call(walk, name);
    return {};
  };

/** Does a write, and gives one of the arguments that it was done with. */
export async function used(walk: Walk, name: string, field: string): Promise<Json> {
  const input = await prepare(walk, byName.get(name) as Arguments);
  await walk.browser.call(name, input);
  return input[field];
}

/** What a read keeps to in all its variants. */
export async function fixedInput(walk: Walk, { operation }: Arguments): Promise<object | undefined> {
  return preparations()[operation.name]?.(walk, {});
}

/** The arguments for one more call of a write. What is created gets a name of its own. */
export async function prepare(walk: Walk, args: Arguments): Promise<Json> {
  const { name, effect } = args.operation;
  const input: Json = args.least(walk.refs);
  for (const field of ["name", "slug", "key"])
    if (effect === "create" && field in input) input[field] += serial();
  return { ...input, ...(await preparations()[name]?.(walk, input)) };
}
