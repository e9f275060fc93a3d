package picture

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"ralph/plan"
)

var errOutside = errors.New("it is outside the repository, or behind a link that leaves it")

// repositoryFiles is the source for a plan that is a file, a folder or a text.
type repositoryFiles struct {
	checkout, workspace string
	// dir is the folder in the checkout from which an address starts.
	dir string
}

func filesBeside(p *plan.Plan, checkout, workspace string) repositoryFiles {
	files := repositoryFiles{checkout: checkout, workspace: workspace, dir: filepath.Dir(p.Path)}
	switch {
	case p.Path == "":
		files.dir = checkout
	case p.Format.IsFolder():
		files.dir = p.Path
	}
	return files
}

// open prefers the user's own copy, so that the reviewer does not judge by one that the agent has changed.
// The workspace has what an earlier task has made, even while the checkout lags behind.
func (f repositoryFiles) open(_ context.Context, address string) (io.ReadCloser, error) {
	path, err := f.locate(address)
	if err != nil {
		return nil, err
	}
	file, err := openInside(f.checkout, path)
	if errors.Is(err, fs.ErrNotExist) {
		file, err = openInside(f.workspace, path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the repository has no such file")
	}
	return file, err
}

// locate turns an address into a path from the root.
func (f repositoryFiles) locate(address string) (string, error) {
	location, err := url.Parse(address)
	if err != nil || location.Scheme != "" || location.Host != "" {
		return "", errors.New("a plan's images have to be files in the repository")
	}
	path := filepath.FromSlash(location.Path)
	switch {
	case strings.HasPrefix(path, f.checkout+string(filepath.Separator)):
	case strings.HasPrefix(location.Path, "/"):
		// As on GitHub, such an address starts at the repository's root.
		path = filepath.Join(f.checkout, path)
	default:
		path = filepath.Join(f.dir, path)
	}
	rel, err := filepath.Rel(f.checkout, path)
	if err != nil || !filepath.IsLocal(rel) {
		return "", errOutside
	}
	return rel, nil
}

// openInside opens a plain file below a folder, and follows no link out of it.
func openInside(dir, path string) (io.ReadCloser, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return nil, err
	case err != nil:
		// The standard library has no error to compare with for a path that escapes.
		return nil, errOutside
	case !info.Mode().IsRegular():
		// To open a pipe would wait for ever.
		return nil, errors.New("it is no file")
	}
	return root.Open(path)
}
