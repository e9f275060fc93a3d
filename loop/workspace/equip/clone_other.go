//go:build !darwin

package equip

import "io/fs"

// cloneFile copies to a new file. Only macOS needs a call of its own to clone one.
func cloneFile(from, to string, mode fs.FileMode) error { return copyFile(from, to, mode) }
