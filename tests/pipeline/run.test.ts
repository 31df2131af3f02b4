import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shellUser, workspace } from "#tests/features/folders/workspace.ts";
import { processesShowing } from "#tests/support/leaks.ts";
import { until } from "#tests/support/until.ts";

/** Runs the default job. `printed` is what the commands wrote, and `log` has the runner's lines too. */
async function run(text, files = {}, args = []) {
  const pipeline = workspace({ "atkins.yml": text.replaceAll("@{{", "$" + "{{"), ...files });
  const { stdout, code } = await pipeline.run("default", args);
  const printed = stdout.split("\n").filter((line) => !/^[▸✓✗⊘ ]/.test(line));
  return { root: pipeline.root, code, printed, log: stdout.replace(/\([\d.]+ m?s\)/g, "(time)") };
}

test("short forms, dependencies once each and in order, and calls every time", async () => {
  const { printed, code } = await run(`
tasks:
  lint: echo lint
  build: {depends_on: lint, cmd: echo build}
  test: {depends_on: [lint], cmds: [echo test]}
  "test:inner": [echo inner]
  all:
    aliases: [default]
    depends_on: [build, test]
    steps:
      - echo bare
      - cmds: [echo one, echo two]
      - task: test:inner
      - task: test:inner
`);
  expect(printed).toEqual(["lint", "build", "test", "bare", "one", "two", "inner", "inner"]);
  expect(code).toBe(0);
});

test("shows each step with its result and time, and stops at the first that fails, with its code", async () => {
  const { log, code } = await run(`
jobs:
  default:
    steps:
      - defer: echo first cleanup
      - {name: Tidy, deferred: true, run: exit 9}
      - {name: Never, if: false, run: echo no}
      - (exit 3) | cat
      - echo unreached
      - defer: echo never registered
`);
  expect(log).toBe(`▸ default
  ⊘ Never (skipped: if false)
  ▸ (exit 3) | cat
  ✗ (exit 3) | cat (time)
    exit code 3
  ▸ echo first cleanup
first cleanup
  ✓ echo first cleanup (time)
  ▸ Tidy
  ✗ Tidy (time)
    exit code 9
✗ default (time)`);
  expect(code).toBe(3);
});

test("variables cascade, use each other and commands, and lose to the environment", async () => {
  const { printed, root } = await run(
    `
include: [values.yml, ci/*.yml]
dir: sub
vars:
  image: "@{{ name }}:@{{ build.tag }}"
  name: $(echo " app ")
  build: {tag: "$(echo @{{ from-file }})"}
  level: pipeline
  MODE: var
env:
  include: .env
  vars: {MODE: env, IMAGE: "@{{ image }}"}
jobs:
  default:
    vars: {level: "@{{ level }}+job"}
    steps:
      - echo "$IMAGE $DOTTED @{{ MODE }} @{{ level }} $PWD"
      - {vars: {level: step}, dir: .., env: {vars: {N: 1}}, run: 'echo "@{{ level }} $N $(pwd)"'}
      - echo '@{{ absent }} @{{ absent ?? "default" }}' $((1 + 2)) "$(echo "a)" "$(echo b)")"
      - echo '$(cat template)'
      - task: included
`,
    {
      "values.yml": "from-file: v1\n",
      "ci/a.yml": "jobs: {included: echo included}\n",
      ".env": '\ufeff# comment\r\nDOTTED="x y"\r\n',
      "sub/template": "$(touch ran)",
    },
  );
  expect(printed).toEqual([
    `app:v1 x y env pipeline+job ${root}/sub`,
    `step 1 ${root}`,
    `$\{{ absent }} default 3 a) b`,
    "$(touch ran)",
    "included",
  ]);
});

test("loops go over lists, maps, lines and their products, with conditions in each round", async () => {
  const { printed } = await run(`
vars: {os: [linux, mac], ports: {web: 80}, deep: {list: [x]}}
jobs:
  default:
    steps:
      - for: [o in os, '[1, 2] as n']
        if: ['o != "mac" || n == 2']
        vars: {pair: "@{{ o }}/@{{ n }}"}
        run: echo @{{ pair }}
      - {for: "(k, v) in ports", run: "echo @{{ k }}=@{{ v }}"}
      - {for: "(i, line) in $(printf 'a\\\\nb')", run: "echo @{{ i }}@{{ line }}"}
      - {for: "none in $(true)", run: echo never}
      - {for: "item in @{{ deep.list }}", task: show}
      - {vars: {item: passed}, task: show}
      - task: each
  show: {requires: [item], vars: {item: own}, run: "echo @{{ item }}"}
  each: {vars: {mine: [p, q]}, for: m in mine, if: m == "q", run: "echo @{{ m }}"}
`);
  expect(printed).toEqual(["linux/1", "linux/2", "mac/2", "web=80", "0a", "1b", "x", "passed", "q"]);
});

test("a command as a condition is its status, or else its output", async () => {
  const { printed } = await run(`
jobs:
  default:
    steps:
      - {if: $(test -f atkins.yml), run: echo silent}
      - {if: $(echo yes; false), run: echo failed}
      - {if: $(echo false), run: echo said false}
      - {if: '"$(echo a)-$(true)" == "a-" && $(echo 10) > 9', run: echo compared}
      - {if: $(test -d gone), dir: gone, run: echo gone}
`);
  expect(printed).toEqual(["silent", "compared"]);
});

const waitFor = (file) => `until [ -e ${file} ]; do sleep 0.02; done`;

test("detached work runs side by side, and ends before dependents and deferred steps", async () => {
  const { printed } = await run(`
jobs:
  a: {detach: true, run: "touch a; ${waitFor("b")}; echo dependency"}
  b: {detach: true, run: "touch b; ${waitFor("a")}; echo dependency"}
  default:
    depends_on: [a, b]
    steps:
      - defer: {run: echo deferred}
      - {detach: true, run: "${waitFor("c")}; echo detached"}
      - echo step; touch c
`);
  expect(printed).toEqual(["dependency", "dependency", "step", "detached", "deferred"]);
});

test("a failure ends what was detached, and a detached failure fails the job", async () => {
  expect((await run("jobs: {default: [{detach: true, run: sleep 300}, exit 4]}")).code).toBe(4);
  expect((await run("jobs: {default: [{detach: true, run: exit 5}, echo]}")).code).toBe(5);
});

test("a timeout ends the step's whole tree, and deferred steps still run", async () => {
  const { code, log, root } = await run(`
jobs:
  default: {timeout: 1s, steps: [{defer: echo cleaned}, "sleep 300 & echo $! > pid; wait"]}
`);
  expect(code).toBe(124);
  expect(log).toMatch(/timed out after 1 s.*\ncleaned\n/s);
  const stat = `/proc/${readFileSync(join(root, "pid"), "utf8").trim()}/stat`;
  await until(() => !existsSync(stat) || readFileSync(stat, "utf8").includes(") Z"));
});

test("a step that is ended while it starts processes leaves none behind", async () => {
  const { code } = await run(`
jobs:
  default:
    - {detach: true, run: "exec >/dev/null 2>&1; for i in {1..500}; do sleep 29.7395 & : > going; done; wait"}
    - until [ -e going ]; do sleep 0.01; done; exit 4
`);
  expect([code, processesShowing("sleep\x0029.7395")]).toEqual([4, []]);
});

test("quiet output shows only on failure, and a summary is its end", async () => {
  const { printed } = await run(`
jobs:
  default:
    quiet: true
    steps: [echo hushed, {verbose: true, run: echo loud}, {summarize: true, run: seq 12}, "echo why >&2; false"]
`);
  expect(printed.join(" ")).toBe("loud 3 4 5 6 7 8 9 10 11 12 why");
});

test.each([
  ["jobs: {default: {requires: [env], run: echo}}", "default requires env, which nothing has set"],
  ["vars:\n  a: $(exit 2)\njobs: {default: echo}", "atkins.yml:2: a: $(exit 2) ended with exit code 2"],
  ["jobs: {default: [{for: x in none, run: echo}]}", "for: none is not defined"],
  ["jobs: {default: {dir: gone, run: echo}}", "/gone does not exist"],
  ["jobs: {default: [{if: true, task: default}]}", "jobs call each other over 100 deep"],
  ["jobs: {default: {depends_on: b}, b: [{if: true, task: default}]}", "jobs form a cycle"],
  ["jobs: {default: [touch ran, {task: gone}]}", 'there is no job "gone"'],
])("%j fails with its cause", async (text, cause) => {
  const { code, log, root } = await run(text);
  expect([code, log]).toEqual([1, expect.stringContaining(cause)]);
  expect(existsSync(join(root, "ran"))).toBe(false);
});

test("arguments are declared variables, and words for a job that takes them", async () => {
  const text = `
vars: {tag: dev}
jobs:
  default: {args: true, run: 'echo "$\{{ tag }} $# $\{{ args }}"'}
  plain: {requires: [stage], run: echo}
`;
  expect((await run(text, {}, ["tag=v2", "--fast", "plain"])).printed).toEqual(["v2 2 --fast plain"]);
  const { refusal, job } = workspace({ "atkins.yml": text });
  expect(job("default").parameters).toMatchObject([{ name: "tag", default: "dev" }, { kind: "rest" }]);
  expect(job("plain").parameters).toEqual([{ name: "stage", kind: "variable", required: true }]);
  expect(refusal("plain", ["default"], shellUser)).toStartWith("400");
  for (const [id, arg] of [
    ["default", "tag=$(id)"],
    ["default", "a;b"],
    ["plain", "other=1"],
  ]) {
    expect(refusal(id, [arg])).toStartWith("403 you need the shell permission");
  }
});
