import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { writeFiles } from "#tests/support/files.ts";
import { workspace } from "./workspace.ts";

const all = {
  "atkins.yml": "jobs:\n  build:\n    desc: With atkins\n    run: echo\n",
  "Taskfile.yml": "version: '3'\ntasks:\n  build:\n    desc: With task\n",
  justfile: '# With just\nbuild x="1":\n  echo \\\n    {{x}}\n',
  Makefile: "X ?= 1\nbuild: \\\n  more ## With make\n\techo $(X)\n",
  "package.json":
    '{\n"scripts": {\n"build": "tsc",\n"default": "x",\n"@shell": "x",\n"./x": "x",\n"--version": "x"}}',
  "composer.json": JSON.stringify({
    scripts: { build: ["a", "b"], test: "phpunit" },
    "scripts-descriptions": { test: "Run the tests" },
    "scripts-aliases": { test: ["t"] },
  }),
  "scripts/build":
    "#!/bin/sh\n# shellcheck disable=all\n# Copyright 2020\n# All rights reserved\n\n# With a script\n",
};

test("every source lists; default is first, and a name that is taken or reserved gets a prefix", () => {
  const { at, job, resolve } = workspace(all);
  expect(at().jobs.map(({ id, source, description }) => `${id} ${source} ${description}`)).toEqual([
    "default npm x",
    "build atkins With atkins",
    "task:build taskfile With task",
    "just:build just With just",
    "make:build make With make",
    "npm:build npm tsc",
    "npm:@shell npm x",
    "npm:./x npm x",
    "composer:build composer a && b",
    "test composer Run the tests",
    "scripts:build scripts With a script",
  ]);
  expect(job("npm:@shell").line).toBe(5);
  expect(resolve("make:build").command).toEqual(["make", "build"]);
  expect(resolve("t", ["--filter", "a b"]).command).toEqual([
    "composer",
    "run-script",
    "test",
    "--",
    "--filter",
    "a b",
  ]);
});

test.each([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a BOM", (text) => `\ufeff${text}`],
])("files with %s give the same jobs", (_, change) => {
  const changed = Object.entries(all).map(([name, text]) => [name, change(text)]);
  const saved = workspace(all);
  writeFiles(saved.root, Object.fromEntries(changed));
  expect(saved.at()).toEqual(workspace(all).at());
});

test.each([
  [{}, "npm run a -- --cwd"],
  [{ "pnpm-lock.yaml": "" }, "pnpm run a --cwd"],
  [{ "app/bun.lock": "", "pnpm-lock.yaml": "" }, "bun run a --cwd"],
  [{ "app/yarn.lock": "" }, "yarn run a -- --cwd"],
  [{ "yarn.lock": "", ".yarnrc.yml": "" }, "yarn run a --cwd"],
  [{ "app/package.json": '{"packageManager": "pnpm@9.0.0", "scripts": {"a": "x"}}' }, "pnpm run a --cwd"],
])("the lock file picks the package manager: %j", (files, command) => {
  const { resolve } = workspace({ ".git/HEAD": "", "app/package.json": '{"scripts": {"a": "x"}}', ...files });
  expect(resolve("a", ["--cwd"], undefined, "app").command.join(" ")).toBe(command);
});

test("scripts are the executable programs in scripts/, and get their arguments untouched", async () => {
  const { ids, run, resolve } = workspace({
    "scripts/make docs.sh": '#!/bin/sh\nprintf "[%s]" "$@"\n',
    "scripts/notes.txt": "text",
    "scripts/_lib.sh": "#!/bin/sh\n",
    "scripts/deep/x": "#!/bin/sh\n",
  });
  expect(ids()).toEqual(["make docs.sh"]);
  expect(resolve("make docs").job).toBe("make docs.sh");
  expect((await run("make docs", ["a b", "$(id)", "-x", ""])).stdout).toBe("[a b][$(id)][-x][]");
});

test.each([
  [{ "package.json": '{\n  "scripts": {\n    "a": "x",\n  }\n}' }, "package.json:4 JSON Parse error"],
  [{ "composer.json": '{\n"scripts": "x"}' }, 'composer.json:2 "scripts" must be an object'],
  [{ Makefile: Buffer.from("a:\n", "utf16le") }, "Makefile:1 Makefile is not UTF-8 text"],
  [{ Makefile: "#".repeat(3 << 20) }, "Makefile:1 Makefile is larger than 1 MiB"],
  [{ justfile: "a:\rb:\r" }, "justfile:1 justfile ends its lines with CR alone"],
  [{ "Taskfile.yml": "#".repeat(300_000) }, "Taskfile.yml:1 the YAML is larger than 256 KiB"],
])("a broken file is an error with its line, and the others still list: %#", (files, error) => {
  const { errors, ids, refusal } = workspace({ ...files, "scripts/ok": "#!/bin/sh\n" });
  expect(errors()).toEqual([expect.stringContaining(error)]);
  expect(ids()).toEqual(["ok"]);
  expect(refusal("missing-one")).toContain("has an error");
});

test("a damaged file lists or is reported, and is never a fault of the parser's own", async () => {
  const damaged = fc.tuple(
    fc.constantFrom(...Object.keys(all)),
    fc.nat(60),
    fc.nat(8),
    fc.stringMatching(/^[-:=$(){}[\]"'`\\#*&\n\t a]{0,6}$/),
  );
  await fc.assert(
    fc.property(damaged, ([name, at, cut, added]) => {
      const { errors } = workspace({ [name]: all[name].slice(0, at) + added + all[name].slice(at + cut) });
      expect(errors().join()).not.toMatch(/undefined|is not a function|is not an object|call stack/);
    }),
    { seed: 1, numRuns: 100 },
  );
});
