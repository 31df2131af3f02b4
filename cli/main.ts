// The named cases are how the binary starts itself, so each loads only what it needs.
switch (process.argv[2]) {
  case "supervise":
    await import("#supervisor/main.ts");
    break;
  case "confine":
    await import("#supervisor/confinement/main.ts");
    break;
  case "pipeline":
    await import("./internal/pipeline.ts");
    break;
  case "claude-turn":
    await import("./internal/claude-turn.ts");
    break;
  case "discover":
    await import("./internal/discover.ts");
    break;
  default:
    await import("./program.ts");
}

export {};
