import { log } from "#lib/log.ts";
import { AppError } from "./errors.ts";

/** What a caller is told about anything thrown. A fault's details go to the log and no further. */
export function explain(error: unknown, requestId?: string): AppError {
  if (error instanceof AppError) return error;
  (requestId ? log.withTag(requestId) : log).error(error);

  const fault = error as { code?: string; cause?: { code?: string } } | undefined;
  const code = fault?.code ?? fault?.cause?.code;
  const where = requestId ? ` (request ${requestId})` : "";
  return code === "ENOSPC" || code === "SQLITE_FULL"
    ? new AppError("storage_full", "the server's disk is full; free some space and try again")
    : new AppError("internal", `something went wrong on the server; its log has the cause${where}`);
}
