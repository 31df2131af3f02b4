import { password } from "#tests/support/people.ts";
import { type Prepare, serial } from "../inputs.ts";

/** The rows that a sign-in through the provider leaves. */
const linkedUser: Prepare = async ({ server, owner }) => {
  const { id, name } = await owner.call("create_user", { name: `linked${serial()}`, password });
  server.db.$client.run("INSERT INTO sso_identities VALUES (?1, 'issuer', ?1, '2027-01-01T00:00:00Z')", [id]);
  return { user: name };
};

export default { unlink_sso: linkedUser, remove_password: linkedUser } satisfies Record<string, Prepare>;
