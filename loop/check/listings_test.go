package check

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAProjectThatAppearsInAFolderThatWasListedIsFound(t *testing.T) {
	root := t.TempDir()
	folder := filepath.Join(root, "service")
	longAgo := time.Now().Add(-time.Hour)
	if err := errors.Join(os.Mkdir(folder, 0o700), os.Chtimes(folder, longAgo, longAgo)); err != nil {
		t.Fatal(err)
	}
	listings := &Listings{}
	before := Detect(root, ".", listings)
	later := longAgo.Add(time.Minute)
	if err := errors.Join(os.WriteFile(filepath.Join(folder, "Cargo.toml"), nil, 0o600), os.Chtimes(folder, later, later)); err != nil {
		t.Fatal(err)
	}
	if after := Detect(root, ".", listings); len(before) != 0 || len(after) != 1 {
		t.Errorf("found %v, and then %v", before, after)
	}
}
