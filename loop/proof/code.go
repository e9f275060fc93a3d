package proof

import "ralph/gitops"

// ChangesCode reports whether there is more among the files than tests, documents and project settings, and so something that a test could prove.
func ChangesCode(files []gitops.Change) bool { return len(sortFiles(files).code) > 0 }
