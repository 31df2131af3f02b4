import { defineCommand } from "citty";
import { requireValidName } from "#features/users/new-user.ts";
import { hashPassword } from "#features/users/passwords.ts";
import { dataArg, usage } from "../admin/args.ts";
import { openData } from "../admin/data.ts";
import { say } from "../admin/output.ts";
import { readPassword } from "../admin/read-password.ts";

export default defineCommand({
  meta: {
    name: "passwd",
    description: "Set a password from the terminal or stdin; a new name becomes a viewer",
  },
  args: { user: { type: "positional", description: "The user's name" }, data: dataArg },
  async run({ args }): Promise<void> {
    const name = args.user;
    if (!name || args._.length > 1) {
      throw new Error(`the password comes from the terminal or stdin; usage:${usage(["passwd USER"])}`);
    }
    requireValidName(name);
    const hash = await hashPassword(await readPassword(name));

    using data = openData(args.data, { create: true });
    const { db, users, record } = data;
    const known = db.atomically(() => {
      const known = users.byName(name);
      record(known ? "set_password" : "create_user", known ? { user: name } : { name });
      if (known) users.setPasswordHash(name, hash);
      else users.add(name, hash);
      return known;
    });
    const also = known?.vouchedUntil ? ", who also comes in by single sign-on" : "";
    say(known ? `set the password of ${name}${also}` : `added ${name} as a viewer`);
  },
});
