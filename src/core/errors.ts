const statuses = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  storage_full: 507,
} as const;

export type ErrorCode = keyof typeof statuses;

/** What a client needs to offer the way on, so that none has to read it out of the message. */
export interface ErrorDetails {
  /** The ID of the run that the job or the workflow is busy with. */
  liveRun?: string;
  /** Which hours are closed, and until when. */
  closedHours?: string;
  /** The ID of the task that its checks keep from Done. */
  unprovenTask?: string;
}

/** A refusal whose message is meant for the caller: it names the cause and, where it can, the way on. */
export class AppError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details?: ErrorDetails,
  ) {
    super(message);
  }

  get status(): (typeof statuses)[ErrorCode] {
    return statuses[this.code];
  }
}

export const invalid = (message: string): AppError => new AppError("invalid", message);
export const unauthorized = (message: string): AppError => new AppError("unauthorized", message);
export const forbidden = (message: string): AppError => new AppError("forbidden", message);
/** Also the answer for what exists but is hidden from the caller. */
export const notFound = (message: string): AppError => new AppError("not_found", message);
export const conflict = (message: string): AppError => new AppError("conflict", message);
export const tooLarge = (message: string): AppError => new AppError("too_large", message);
export const rateLimited = (message: string): AppError => new AppError("rate_limited", message);

/** For `value ?? fail(notFound("..."))`. */
export function fail(error: AppError): never {
  throw error;
}

/** Why `check` refuses, or null if it does not. */
export function refusalOf(check: () => unknown): string | null {
  try {
    check();
    return null;
  } catch (error) {
    if (error instanceof AppError) return error.message;
    throw error;
  }
}
