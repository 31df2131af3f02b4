/**
 * What waits for what. A task starts after its blockers end and after its parent starts; it ends after
 * it starts and after its subtasks end. A cycle among these moments is work that nobody could ever do.
 */
export interface Relations<Task> {
  blockers(task: Task): Task[];
  dependents(task: Task): Task[];
  /** None or one. */
  parent(task: Task): Task[];
  children(task: Task): Task[];
}

interface Moment<Task> {
  task: Task;
  isEnd: boolean;
}

const mostNamed = 12;

/**
 * Walks to all that the tasks wait for, a step for each `next()`. Ends with a cycle, whose last moment is
 * its first, or else with the tasks in an order in which they can start.
 */
export function* walk<Task>(
  tasks: Task[],
  { blockers, parent, children }: Omit<Relations<Task>, "dependents">,
): Generator<void, { cycle?: Array<Moment<Task>>; order: Task[] }> {
  const start = (task: Task): Moment<Task> => ({ task, isEnd: false });
  const end = (task: Task): Moment<Task> => ({ task, isEnd: true });
  // Taken from the back: a task's own start comes before its subtasks, which keeps a named cycle short.
  const awaited = ({ task, isEnd }: Moment<Task>): Array<Moment<Task>> =>
    (isEnd
      ? [start(task), ...children(task).map(end)]
      : [...parent(task).map(start), ...blockers(task).map(end)]
    ).reverse();
  const [starts, ends] = [new Map<Task, "open" | "done">(), new Map<Task, "open" | "done">()];
  const marks = ({ isEnd }: Moment<Task>): typeof starts => (isEnd ? ends : starts);

  const order: Task[] = [];
  const path: Array<Moment<Task>> = [];
  const ahead = [tasks.map(end).reverse()];
  while (ahead.length > 0) {
    const moment = ahead.at(-1)?.pop();
    if (!moment) {
      ahead.pop();
      const left = path.pop();
      if (left) marks(left).set(left.task, "done");
      if (left && !left.isEnd) order.push(left.task);
    } else if (marks(moment).get(moment.task) === "open") {
      const first = path.findIndex(({ task, isEnd }) => task === moment.task && isEnd === moment.isEnd);
      return { cycle: [...path.slice(first), moment], order };
    } else if (!marks(moment).has(moment.task)) {
      marks(moment).set(moment.task, "open");
      path.push(moment);
      ahead.push(awaited(moment));
      yield;
    }
  }
  return { order };
}

/**
 * A cycle that passes through one of the tasks. It looks before them and after them in turns, as either side
 * settles it: adding to the end of a long chain costs next to nothing.
 */
export function cycleThrough<Task>(
  tasks: Task[],
  relations: Relations<Task>,
): Array<Moment<Task>> | undefined {
  const before = walk(tasks, relations);
  // With time reversed, dependents are the blockers and a start is an end.
  const after = walk(tasks, { ...relations, blockers: relations.dependents });
  for (;;) {
    const earlier = before.next();
    if (earlier.done) return earlier.value.cycle;
    const later = after.next();
    if (later.done) return later.value.cycle?.map(({ task, isEnd }) => ({ task, isEnd: !isEnd })).reverse();
  }
}

/** Such as "AB-1 is blocked by AB-2, which is a subtask of AB-1". */
export function describeCycle<Task>(cycle: Array<Moment<Task>>, nameOf: (task: Task) => string): string {
  const steps = cycle.slice(1).flatMap((to, index) => {
    const from = cycle[index] as Moment<Task>;
    if (from.isEnd && !to.isEnd) return [];
    const verb = from.isEnd ? "waits for its subtask" : to.isEnd ? "is blocked by" : "is a subtask of";
    return { verb, task: to.task };
  });
  const say = (some: typeof steps): string =>
    some.map(({ verb, task }) => `${verb} ${nameOf(task)}`).join(", which ");
  const first = nameOf((cycle[0] as Moment<Task>).task);
  if (steps.length <= mostNamed) return `${first} ${say(steps)}`;
  return `${first} ${say(steps.slice(0, mostNamed))}, and so on for ${steps.length - mostNamed} more, back to ${first}`;
}
