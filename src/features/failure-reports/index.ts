import { Outcomes } from "./outcomes.ts";

export interface FailureReportServices {
  outcomes: Outcomes;
}

export function createFailureReports(deps: ConstructorParameters<typeof Outcomes>[0]): FailureReportServices {
  return { outcomes: new Outcomes(deps) };
}
