import { answerReadings } from "#features/folders/reading-process.ts";

const [root = "", dataDir = ""] = process.argv.slice(3);
answerReadings(root, dataDir);
