import { asList, asRecord } from "#lib/record.ts";
import { parseManifest } from "./json.ts";
import { anyArguments, type Source } from "./source.ts";

export const composer: Source<null> = {
  prefix: "composer",
  files: ["composer.json"],
  read(file, reader) {
    const { fields, scripts } = parseManifest(file, reader.text(file));
    const descriptions = asRecord(fields["scripts-descriptions"]);
    const aliases = asRecord(fields["scripts-aliases"]);
    return scripts.map(({ name, body, line }) => ({
      id: name,
      description: texts(descriptions[name])[0] ?? texts(body).join(" && "),
      file,
      line,
      aliases: texts(aliases[name]),
      parameters: anyArguments,
      call: null,
    }));
  },
  command: (name, _, { values }) => ["composer", "run-script", name, "--", ...values],
};

function texts(value: unknown): string[] {
  return asList(value).filter((item) => typeof item === "string");
}
