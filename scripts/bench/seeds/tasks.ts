import { generateKeyBetween } from "fractional-indexing";
import type { Db } from "#db/database.ts";
import { Readiness } from "#features/tasks/readiness.ts";
import { SearchIndex } from "#features/tasks/search-index.ts";
import type { Task } from "#features/tasks/tables.ts";
import type { Status } from "#features/tasks/values.ts";
import { newId } from "#lib/ids.ts";

const syllables = "ba co di fe gu ha ki lo me nu pa re si to vu".split(" ");

/** The word of a frequency rank: the first is in nearly every task, the ten-thousandth in very few. */
export function wordOf(rank: number): string {
  return Array.from((rank * 7919 + 20_011).toString(15), (digit) => syllables[Number.parseInt(digit, 15)])
    .reverse()
    .slice(0, 4)
    .join("");
}

export interface SampleTask {
  name: string;
  description: string;
  status: Status;
}

/** The same task for the same number, in words as unevenly frequent as those of real text. */
export function sampleTask(number: number): SampleTask {
  let state = Math.imul(number, 2_654_435_761);
  function words(count: number): string {
    return Array.from({ length: count }, () => {
      state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
      return wordOf(Math.floor(20_000 ** (state / 2 ** 32)));
    }).join(" ");
  }
  const status =
    number % 997 === 0 ? "Blocked" : (["To Do", "In Progress", "Done", "Done"] as const)[number % 4];
  return { name: words(6), description: words(30), status: status as Status };
}

/**
 * Within each hundred, most tasks wait for up to three earlier ones. In the first tenth of a project every task also
 * waits for one in the hundred before, so a search for ready tasks that skips blocked ones has far to go.
 */
function blockersOf(number: number, count: number): number[] {
  // A subtask and its parent, which is the task before it, stay out of each other's way.
  const near = [3, 4, 17].filter((back, index) => back < number % 100 && number % (index + 3) !== 0);
  const far = number > 100 && number <= count / 10 ? [100] : [];
  return [...near, ...far].map((back) => number - back);
}

/** Fills an empty project behind the server's back, which is quicker than any import. One task in 20 is a subtask. */
export function seedTasks(db: Db, projectId: string, userId: string, count: number): void {
  const sqlite = db.$client;
  const lists = sqlite
    .query("SELECT id FROM task_lists WHERE project_id = ? ORDER BY rank")
    .values(projectId)
    .flat();
  const insert = sqlite.prepare(`
    INSERT INTO tasks (id, project_id, number, list_id, parent_id, rank, state, status, priority, type_key, assignee_id,
      name, description, tags, links, version, created_by, created_at, updated_at)
    VALUES ($id, $projectId, $number, $listId, $parentId, $rank, $state, $status, 'None', 'task', $assigneeId,
      $name, $description, '[]', '[]', 1, $userId, $at, $at)`);
  const block = sqlite.prepare("INSERT INTO task_dependencies (task, blocker) VALUES (?, ?)");
  const index = new SearchIndex(db);
  const at = new Date().toISOString();

  db.atomically(() => {
    const rows: Array<Partial<Task> & Pick<Task, "seq" | "parentId">> = [];
    let previous: { id: string; rank: string } | undefined;
    for (let number = 1; number <= count; number++) {
      const row = {
        ...sampleTask(number),
        id: newId(),
        projectId,
        number,
        listId: lists[number % 10 === 5 ? 1 : 0] as string,
        parentId: number % 20 === 0 ? (previous?.id ?? null) : null,
        rank: generateKeyBetween(previous?.rank, null),
        state: "active" as const,
        assigneeId: number % 1009 === 0 ? userId : null,
      };
      rows.push({
        ...row,
        seq: Number(insert.run({ ...row, userId, at }).lastInsertRowid),
        agentId: null,
        tags: [],
      });
      previous = row;
    }
    const seqs = rows.map(({ seq }) => seq);
    for (const [at, seq] of seqs.entries())
      for (const number of blockersOf(at + 1, count)) block.run(seq, seqs[number - 1] as number);
    new Readiness(db).refresh(
      seqs,
      rows.flatMap(({ parentId }) => parentId ?? []),
    );
    for (let start = 0; start < count; start += 100) index.put(rows.slice(start, start + 100) as Task[]);
    sqlite.run("UPDATE task_settings SET last_number = ? WHERE project_id = ?", [count, projectId]);
  });
}
