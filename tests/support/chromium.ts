import type { Browser, Page } from "playwright-core";
import type { Caller } from "./caller.ts";
import { tool } from "./tools.ts";

export interface Site {
  url: string;
  signIn(name: string): Promise<Caller>;
}

export interface PageOptions {
  theme?: "light" | "dark";
  phone?: boolean;
  /** Device pixels to a CSS pixel. */
  scale?: number;
}

const quiet = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

let shared: Promise<Browser> | undefined;

export async function closeBrowser() {
  const browser = shared;
  shared = undefined;
  await (await browser)?.close();
}

/** A blank page with cookies of its own, in the one browser of this process. */
export async function newPage(site: Site, user: string | null, { theme, phone, scale }: PageOptions = {}) {
  // A test that times out takes the browser with it, which must not fail all that follow.
  if (shared && !(await shared).isConnected()) shared = undefined;
  // Loaded here, as every test file imports this module and most open no page.
  shared ??= import("playwright-core").then(({ chromium }) =>
    chromium.launch({ executablePath: tool("chromium"), args: quiet }),
  );
  const context = await (await shared).newContext({
    viewport: phone ? { width: 390, height: 780 } : { width: 1360, height: 850 },
    hasTouch: phone,
    deviceScaleFactor: scale,
    colorScheme: theme,
    reducedMotion: "reduce",
    locale: "en-US",
    permissions: ["clipboard-read", "clipboard-write"],
  });
  if (user) {
    const [name = "", value = ""] = (await site.signIn(user)).headers.cookie?.split("=") ?? [];
    await context.addCookies([{ name, value, domain: new URL(site.url).hostname, path: "/" }]);
  }
  return context.newPage();
}

/** Writes PREFIX-light.png, PREFIX-dark.png and PREFIX-phone.png of the page as it stands. */
export async function screenshot(page: Page, prefix: string) {
  const size = page.viewportSize();
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: `${prefix}-${colorScheme}.png` });
  }
  await page.setViewportSize({ width: 390, height: 780 });
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 200)));
  await page.screenshot({ path: `${prefix}-phone.png` });
  if (size) await page.setViewportSize(size);
}
