import { expect, test } from "bun:test";
import { startServer } from "#tests/support/server.ts";
import { seedNotes } from "../../../scripts/bench/seeds/notes.ts";

test("whichever way a search of many notes goes, it finds what a reading of them all would", async () => {
  await using server = await startServer();
  const { db } = server.services;
  const users = Array.from({ length: 10 }, (_, index) => server.user(`user${index}`));
  seedNotes(
    db,
    20_000,
    users.map(({ id }) => id),
  );
  const reading = db.$client.query(`
    SELECT id FROM note_threads JOIN notes USING (seq, id) JOIN note_mentions ON thread = seq
    WHERE ?1 IN (user_id, '*') AND ?2 IN (note_threads.state, 'all') AND instr(body, ' ' || ?3)
    ORDER BY seq DESC LIMIT 20`);

  for (const [mention, id] of [
    ["*", "*"],
    ["user1", users[1].id],
  ]) {
    for (const state of ["all", "open", "done"]) {
      for (const search of ["deploy", "servi", "service4", "service42", "rollback", "nothing"]) {
        const input = { mention, state, search, limit: 10 };
        const first = await server.admin.call("list_notes", input);
        const next =
          first.cursor && (await server.admin.call("list_notes", { ...input, cursor: first.cursor }));
        const found = [...first.notes, ...(next?.notes ?? [])].map((note) => note.id);
        expect(found, JSON.stringify(input)).toEqual(reading.values(id, state, search).flat());
      }
    }
  }
});
