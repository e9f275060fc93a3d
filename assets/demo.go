package assets

import "io/fs"

// DemoProject is the project that the demo starts from.
func DemoProject() fs.FS {
	project, _ := fs.Sub(files, "demo/project") // the name is valid
	return project
}

// DemoWork is a file that the demo's scripted model writes.
func DemoWork(name string) string { return read("demo", "work", name) }
