package check

// installers are tried in order, so a lock file comes before the manifest that it locks.
var installers = []struct{ glob, command string }{
	{"pnpm-lock.yaml", "pnpm install --frozen-lockfile"},
	{"yarn.lock", "yarn install --frozen-lockfile"},
	{"bun.lock*", "bun install --frozen-lockfile"},
	{"package-lock.json", "npm ci --no-audit --no-fund"},
	{"package.json", "npm install --no-package-lock --no-audit --no-fund"},
	{"uv.lock", "uv sync --frozen"},
	{"poetry.lock", "poetry install"},
	{"Gemfile.lock", "bundle install"},
	{"composer.lock", "composer install"},
}

// Setup is the command that installs a project's dependencies in a new worktree, or "".
func Setup(dir string) string {
	p := project{root: dir, dir: "."}
	for _, installer := range installers {
		if p.has(installer.glob) {
			return installer.command
		}
	}
	return ""
}
