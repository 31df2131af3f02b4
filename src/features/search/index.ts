import type { DocumentServices } from "#features/documents/index.ts";
import { DocumentIndex } from "./document-index.ts";
import { Search, type SearchDeps } from "./search.ts";

export interface SearchServices {
  search: Search;
}

export function createSearch(deps: SearchDeps & DocumentServices): SearchServices {
  const documentIndex = new DocumentIndex(deps.db);
  deps.documents.saved.add(({ document }) => documentIndex.put(document.id));
  deps.lifecycle.onStart(() => documentIndex.start());
  deps.lifecycle.onStop(() => documentIndex.stop());
  return { search: new Search({ ...deps, documentIndex }) };
}
