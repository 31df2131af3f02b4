import type { Part } from "../part.ts";

export default {
  samples: {
    "load_skill.name": "guide",
    "read_skill_file.name": "guide",
    "read_skill_file.path": "notes.md",
  },
  alsoNeeded: {
    list_skills: ["projectId"],
    create_skill: ["projectId"],
    import_skill: ["projectId", "name"],
    update_skill: ["content"],
  },
} satisfies Part;
