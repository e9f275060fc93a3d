package proof

import (
	"regexp"

	"ralph/gitops"
	"ralph/loop/proof/testfile"
)

var (
	// A manifest stays as the task left it. The new tests may need a dependency or a setting in it,
	// and their failure for want of that would prove nothing.
	manifest = regexp.MustCompile(`(^|/)(go\.(mod|sum|work|work\.sum)|package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|bun\.lockb|[^/]+\.lock|` +
		`pyproject\.toml|setup\.(cfg|py)|(tox|pytest)\.ini|Pipfile|[^/]*requirements[^/]*\.(txt|in)|requirements/[^/]+|` +
		`Cargo\.toml|Gemfile|[^/]+\.gemspec|\.rspec|composer\.json|phpunit\.xml(\.dist)?|mix\.exs|pom\.xml|(build|settings)\.gradle(\.kts)?|libs\.versions\.toml|` +
		`[^/]+\.(csproj|sln|slnx)|Directory\.Packages\.props|pubspec\.yaml|Package\.(swift|resolved)|deno\.jsonc?|bunfig\.toml|` +
		`(jest|vitest|vite|ava|babel|playwright)\.config\.\w+|\.mocharc\.\w+|\.babelrc|\.taprc|tsconfig[^/]*\.json|(GNUm|M|m)akefile|CMakeLists\.txt|\.gitignore)$|` +
		`^(vendor|\.ralph)/`)
	document = regexp.MustCompile(`\.(md|mdx|markdown|rst|adoc)$|^(docs?|\.github|\.changeset|changelog\.d)/|` +
		`(^|/)(README|CHANGELOG|CHANGES|HISTORY|NEWS|AUTHORS|CONTRIBUTORS|LICEN[CS]E|NOTICE)(\.txt)?$`)
	// Text in these folders is part of the program, whatever its format.
	programText = regexp.MustCompile(`(^|/)(assets|templates|prompts)/`)
)

// sortedFiles are a change's files by the part that they play. A renamed file is there under both its names.
type sortedFiles struct {
	code, documents, tests []string
	manifests              []gitops.Change
	// changedTests are the tests, fixtures and helpers that are there now, and have something new in them.
	changedTests []gitops.Change
}

func sortFiles(files []gitops.Change) sortedFiles {
	var sorted sortedFiles
	for _, file := range files {
		sorted.add(file.Path, file)
		if file.Status == gitops.Renamed {
			sorted.add(file.From, file)
		}
		onlyMoved := file.Status == gitops.Renamed && file.Added+file.Removed == 0 && testfile.IsForTests(file.From)
		if testfile.IsForTests(file.Path) && file.Status != gitops.Deleted && !onlyMoved {
			sorted.changedTests = append(sorted.changedTests, file)
		}
	}
	return sorted
}

func (s *sortedFiles) add(path string, file gitops.Change) {
	switch {
	case testfile.IsForTests(path):
		s.tests = append(s.tests, path)
	case manifest.MatchString(path):
		s.manifests = append(s.manifests, file)
	case document.MatchString(path) && !programText.MatchString(path):
		s.documents = append(s.documents, path)
	default:
		s.code = append(s.code, path)
	}
}
