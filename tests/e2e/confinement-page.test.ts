import { expect, test } from "bun:test";
import { startBinary } from "#tests/support/binary.ts";
import { expectAccessible, openPage } from "#tests/support/browser.ts";
import { tempDir } from "#tests/support/files.ts";

test("an admin saves exceptions to confinement, and keeps what they typed when one is refused", async () => {
  await using server = await startBinary({ files: { "infra/Makefile": "all:\n" } });
  await using page = await openPage(server, "admin", "/settings/confinement");
  const [paths, folders] = [page.getByLabel("Writable paths"), page.getByLabel("Unconfined folders")];
  const save = () => page.getByRole("button", { name: "Save" }).click();
  const [cache, site] = [tempDir(), tempDir()];

  const typed = ` ${cache} \n\n${site}\n`;
  await paths.fill(typed);
  await folders.fill("infro");
  await save();
  await page.getByText('there is no folder "infro"; did you mean "infra"?').waitFor();
  expect(await paths.inputValue()).toBe(typed);
  expect((await server.admin.call("get_confinement")).writablePaths).toEqual([]);
  await expectAccessible(page);

  await folders.fill("infra");
  await save();
  await page.getByText("Saved").waitFor();
  expect(await server.admin.call("get_confinement")).toMatchObject({
    writablePaths: [cache, site],
    unconfinedFolders: ["infra"],
  });
  await page.reload();
  expect(await paths.inputValue()).toBe(`${cache}\n${site}`);
});
