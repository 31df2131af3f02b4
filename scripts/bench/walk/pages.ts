import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { newPage } from "#tests/support/chromium.ts";
import { root } from "../../build.ts";
import { projectKey } from "../seeds/instance.ts";
import { costOf } from "./cost.ts";
import type { Step, Walk } from "./walk.ts";

/** The web app's modules need a browser, so their routes are read from the source. */
function routes(): string[] {
  const dir = join(root, "web/features");
  const sources = [...new Bun.Glob("*/index.ts").scanSync(dir)]
    .sort()
    .map((file) => readFileSync(join(dir, file), "utf8"));
  return sources.flatMap((source) =>
    Array.from(source.matchAll(/(?<=\bpath(?::| =) ")\/[^"]*/g), ([path]) => path),
  );
}

/** Fills a route's parameters, each by the word before it. */
function linkOf(route: string, { refs, crowded, user }: Walk): string {
  const values: Record<string, string> = {
    artifacts: "flat",
    folders: crowded.folder,
    hosts: refs["hosts.host"],
    inbox: "mentions",
    notes: refs["notes.id"],
    notifications: refs["notifications.id"],
    documents: refs.artifactId,
    prompts: refs["notes.id"],
    runs: refs.run,
    schedules: refs["schedules.id"],
    settings: "members",
    skills: refs.skillId,
    threads: crowded.threadId,
    triggers: refs["triggers.id"],
    users: user,
    "workflow-runs": refs["workflows.id"],
    workflows: refs.workflow,
  };
  const inProject = route.replace(":org/:key", `team/${projectKey}`);
  return inProject.replace(/([\w-]+)\/(?::\w+|\*)\??/g, (_, word) => {
    const value = values[word];
    if (!value) throw new Error(`nothing fills /${word}/ in scripts/bench/walk/pages.ts`);
    return `${word}/${value}`;
  });
}

/** Runs in the page: the time of the first frame that shows a heading and nothing still loading. */
function shownAt(): number | false {
  const isShown = document.querySelector("h1") && !document.querySelector("[aria-label=Loading]");
  return isShown ? performance.now() : false;
}

const tabs = new WeakMap<Walk, Page>();

/** The walk's one tab, with the app's shell in its cache. */
async function tabOf(walk: Walk): Promise<Page> {
  const known = tabs.get(walk);
  if (known) return known;
  const page = await newPage(walk.server, walk.user);
  await page.goto(`${walk.server.url}/settings/profile`);
  tabs.set(walk, page);
  return page;
}

export function pageSteps(): Step[] {
  return routes().map((route) => ({
    kind: "page",
    name: `page ${route}`,
    async measure(walk) {
      const { server } = walk;
      const page = await tabOf(walk);
      let time = 0;
      const { stall } = await costOf(server, async () => {
        await page.goto(server.url + linkOf(route, walk), { waitUntil: "commit" });
        time = Number(await (await page.waitForFunction(shownAt)).jsonValue());
      });
      const problem = await page.getByText(/^(No access|Not found)$/).allTextContents();
      if (problem.length > 0) throw new Error(problem[0]);
      return { time, stall };
    },
  }));
}
