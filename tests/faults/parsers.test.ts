/** Whatever is typed, a parser gives a result or a refusal of its own, and long input takes no longer than it should. */
import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import * as fc from "fast-check";
import Papa from "papaparse";
import { AppError } from "#core/errors.ts";
import { parseJson } from "#core/json.ts";
import { readTimetable } from "#features/schedules/timetable.ts";
import { parseEnvFile } from "#features/secrets/env-file.ts";
import { readDate } from "#features/task-transfer/dates.ts";
import { readSheet } from "#features/task-transfer/sheet.ts";
import { parseTemplate } from "#pipeline/syntax.ts";
import { workspace } from "#tests/features/folders/workspace.ts";
import { sized, timeLimit } from "./support.ts";

const numRuns = sized(60, 3000);
const long = sized(10_000, 1_000_000);
const ownFault = /undefined|is not a function|is not an object|call stack|out of memory/i;

const soupOf = (pieces: string[]) =>
  fc
    .array(fc.constantFrom(...pieces, " ", "\n", "a", "é", "1"), { maxLength: 30, size: "max" })
    .map((all) => all.join(""));

async function expectNoFault(parse: () => unknown) {
  try {
    await parse();
  } catch (error) {
    if (!(error instanceof AppError) && (error.constructor !== Error || ownFault.test(error.message)))
      throw error;
  }
}

const jobFile =
  (name: string, start = "") =>
  (text: string) => {
    const { errors, root, home } = workspace({ [name]: start + text });
    const said = errors().join();
    // Thousands of these would otherwise pile up until the end.
    for (const dir of [root, home]) rmSync(dir, { recursive: true });
    expect(said).not.toMatch(ownFault);
  };

const parsers: Record<string, { pieces: string; parse(text: string): unknown; longest: number }> = {
  Makefile: {
    pieces:
      "$( ) } ${ : :: = := += ?= \\ \t # ## % ; , ifeq ifdef else endif define endef include export $(a) a:",
    parse: jobFile("Makefile"),
    longest: long,
  },
  justfile: {
    pieces: `[ ] ( ) {{ }} ' " ''' """ \` : := = + * $ @ \\ # \t , mod import alias set a:`,
    parse: jobFile("justfile"),
    longest: long,
  },
  "justfile attribute": {
    pieces: "a, a(), arg('a'), ( ) : ]",
    parse: (text) => jobFile("justfile", "[")(`${text}]\nb:`),
    longest: long,
  },
  Taskfile: {
    pieces: "a: - [ ] { } , &a *a <<: {{.a}} * desc: aliases: cmds: vars: requires: null",
    parse: jobFile("Taskfile.yml", "version: '3'\ntasks:\n  "),
    longest: sized(5000, 20_000),
  },
  "pipeline text": {
    pieces: "}} ${{ $( ) ( ' \" \\ [ ] ? : . , ! == not in len",
    parse: parseTemplate,
    longest: long,
  },
  ".env file": {
    pieces: "A A= = : export ' \" ` \\ # \r \t",
    parse: (text) => parseEnvFile(text, []),
    longest: long,
  },
  table: { pieces: 'Name Status , ; \t " "" = \ufeff', parse: (text) => readSheet(text, {}), longest: long },
  date: {
    pieces: "2027 31 02 0 - / . , mar th T :",
    parse: (text) => expect(readDate(text, undefined)).toMatch(/^\d{4}-\d\d-\d\d$/),
    longest: long,
  },
};

for (const [name, { pieces, parse, longest }] of Object.entries(parsers)) {
  test(
    `${name}: any mix of its syntax`,
    async () => {
      await fc.assert(
        fc.asyncProperty(soupOf(pieces.split(" ")), (text) => expectNoFault(() => parse(text))),
        { numRuns },
      );
    },
    timeLimit,
  );

  // In the long form, work that grows with the square of the length would run out of time.
  test(`${name}: one piece, repeated to a great length`, async () => {
    for (const piece of [...pieces.split(" "), " ", "a", "a "]) {
      await expectNoFault(() => parse(`a${piece.repeat(longest / piece.length - 2)}!`));
    }
  }, 120_000);
}

test("JSON's values are counted outside its strings only", () => {
  const text = soupOf(['"', "\\", ",", "[", "{"]);
  const property = fc.property(text, text, (key, value) => {
    const few = { [key]: value.repeat(5000), last: value };
    expect(parseJson(JSON.stringify(few))).toEqual(few);
    expect(() => parseJson(JSON.stringify([key, value, ...Array(100_000).fill(0)]))).toThrow(
      "over 100000 values",
    );
  });
  return fc.assert(property, { numRuns: numRuns / 5 });
});

test(
  "a cron line is refused, or its times go forward",
  () => {
    const field = fc.constantFrom(
      ..."* * * * */7 5 0 1-5 5-1 1,15 */0 L 2#2 5L 15W mon ? 61 - 3/4".split(" "),
    );
    const zone = fc.constantFrom("UTC", "America/New_York", "Australia/Lord_Howe");
    const property = fc.asyncProperty(
      fc.array(field, { minLength: 5, maxLength: 6 }),
      zone,
      (fields, timezone) =>
        expectNoFault(() => {
          const timetable = readTimetable(fields.join(" "), timezone);
          const start = new Date("2027-03-13T00:00:00Z");
          const first = timetable.next(start);
          if (!(start < first && first < timetable.next(first))) throw new RangeError("out of order");
          timetable.inWords();
        }),
    );
    return fc.assert(property, { numRuns });
  },
  timeLimit,
);

test("a quoted .env value comes back exactly, with any line ends", () => {
  const value = soupOf(["#", "=", "$A", '"', "`", "\\", "\t"]).filter((text) => !text.endsWith("\\"));
  const property = fc.property(value, fc.constantFrom("\n", "\r\n"), (text, end) => {
    const file = `# note\nexport A='${text}'\nB=2\n`.replaceAll("\n", end);
    expect(parseEnvFile(file, []).map((each) => each.value)).toEqual([text, "2"]);
  });
  return fc.assert(property, { numRuns });
});

test("a day reads the same in each spelling", () => {
  const day = fc.date({ min: new Date("2000-01-01"), max: new Date("2099-12-31"), noInvalidDate: true });
  const property = fc.property(day, fc.constantFrom("short", "medium", "long", "full"), (date, dateStyle) => {
    for (const [locale, order] of [
      ["en-US", "month-first"],
      ["en-GB", "day-first"],
    ] as const) {
      const spelled = date.toLocaleDateString(locale, { dateStyle, timeZone: "UTC" });
      expect(readDate(spelled, order)).toBe(date.toISOString().slice(0, 10));
    }
  });
  return fc.assert(property, { numRuns });
});

test("a table's cells come back under any separator", () => {
  const cell = soupOf([",", ";", "\t", '"', "|"]).map((text) => `x${text}x`);
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 1 });
  const property = fc.asyncProperty(rows, fc.constantFrom(",", ";", "\t"), async (data, delimiter) => {
    const sheet = await readSheet(
      Papa.unparse([["Name", "Description"], ...data], { delimiter, newline: "\n" }),
      {},
    );
    expect(sheet.rows.map(({ cells }) => Object.values(cells).flat())).toEqual(data);
  });
  return fc.assert(property, { numRuns });
});
