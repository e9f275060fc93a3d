package equip

import "ralph/gitops"

// SecretFiles lists the copies whose names say that they hold secrets. Those inside dependencies are not the user's.
func (r Report) SecretFiles() []string {
	var paths []string
	for path := range r.records {
		if gitops.SecretFile(path) && !gitops.Regenerated(path, true) {
			paths = append(paths, path)
		}
	}
	return paths
}
