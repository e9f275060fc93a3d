package guard

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func project(t *testing.T) *Guard {
	t.Helper()
	g := newGuard(t,
		files{"src/a.go": "a", "my notes.txt": "n", "allowed": "x", "check.sh": "true", "package-lock.json": "{}", ".gitignore": ".env\nbuild\n", "../profile": "p"},
		files{".env": "KEY=1", "draft": "d", "build/a.o": "o", "node_modules/a/index.js": "a"})
	g.Frozen = []string{"check.sh"}
	write(t, g.Work.Root, files{"own": "the agent's"})
	return g
}

// The commands are only read. None is run.
func expectReasons(t *testing.T, judge func(string) *Refusal, reasons map[string][]string) {
	t.Helper()
	for reason, lines := range reasons {
		for _, line := range lines {
			switch r := judge(line); {
			case reason == "" && r != nil:
				t.Errorf("%s\n\tis refused: %s", line, r.Reason)
			case reason != "" && (r == nil || !strings.Contains(r.Reason, reason)):
				t.Errorf("%s\n\tgives %+v, want %q", line, r, reason)
			}
		}
	}
}

func TestOrdinaryCommandsPass(t *testing.T) {
	expectReasons(t, project(t).Command, map[string][]string{"": {
		"rm own", "rm allowed", "rm -rf build node_modules package-lock.json", "rm -f absent", `rm -rf ""`, `rm -rf "$UNSET/"`,
		`d=$(mktemp -d); rm -rf "$d"/*`, "for f in *.tmp; do rm $f; done", "mv src/a.go src/b.go", "git mv src lib", "cp draft own",
		"echo 'rm -rf src; git push'", "cat > own <<'END'\nrm -rf src\nEND", "go test ./... > /dev/null 2>&1", "diff <(sort own) <(sort draft)",
		"cat ../profile check.sh", "cp ../profile .", "mkdir -p ~ src/new", "sed -n /a/p ../profile", "ls | xargs sed -i -e /a/d -e /b/d", "sed -i '' /a/d own",
		"(cd ..; ls); touch own", "command -v rm", `eval "$(ssh-agent)"`, `bash -c "ls $UNSET"`, "echo $((1/0)) ${a:=b} @(x|y)",
		"git status; git diff HEAD~1; git log --all; git add -A; git stash list", "git branch -a", "git branch --sort refname", "git tag -l 'v*'",
		"git reset", "git reset -- own", "git restore --staged own", "git clean -fdn", "git rm --cached src/a.go", "git config user.name", "git remote -v",
		"git commit --help", "git revert -n HEAD", `cd "$(mktemp -d)" && git init && git commit -m x`,
	}})
}

func TestACarelessCommandIsRefusedHoweverItIsSpelled(t *testing.T) {
	expectReasons(t, project(t).Command, map[string][]string{
		"Deleting src/a.go": {
			"rm -rf src", "/bin/rm -- src/a.go", "rm src/*.go", "cd src && rm a.go", "f=src; rm -r $f", "rm src/{a,b}.go", "git rm -r src", "git -C src rm a.go",
			"sudo rm -r src", "env A=1 timeout 5 rm -r src", "bash -lc 'rm -r src'", "eval rm -r src", "echo $(rm -r src)", "true || (rm -r src)",
			"pwsh -Command 'Remove-Item src'",
		},
		"Deleting my notes.txt":   {`rm "my notes.txt"`, `rm my\ notes.txt`},
		"Deleting draft":          {"unlink draft"},
		"Deleting .env":           {"rm .env"},
		"the user's secrets":      {"echo A=1 >> .env", "cp own .env"},
		"how your work is judged": {"echo > check.sh", "sed -i.bak s/a/b/ check.sh own", "sed -Ei s/a/b/ check.sh", "mv check.sh other", "cp own ../check.sh .", "tee .ralph/config.json"},
		"git directory":           {"rm -rf .git", "echo x > .git/hooks/pre-commit"},
		"outside the workspace":   {"echo x >> ~/profile", "cd ..; touch x", "cp own ..", "mv own ../own", "mkdir ../new", "rm ../profile"},
		onlyRalphCommits:          {"git commit -am x", "git -c a.b=c --no-pager commit", "git pull", "git revert HEAD"},
		onlyRalphPushes:           {"git status && git push -f"},
		"cannot be read":          {"git push\nif then (", `bash -c 'git push; "'`},
		stayOnBranch:              {"git switch -c x", "git checkout -b x", "git branch -D main", "git tag v1", "git worktree add x"},
		discardsWork:              {"git reset --hard", "git checkout .", "git checkout src/a.go", "git restore own", "git clean -fdx", "git stash"},
		rewritesHistory:           {"git rebase main", "git reset --soft main", "git reflog expire --all"},
		changesSetup:              {"git config core.hooksPath x", "git remote remove origin"},
	})
}

func TestPowerShellIsReadLikeAnyShell(t *testing.T) {
	expectReasons(t, project(t).topShell().powerShell, map[string][]string{
		"": {
			`Remove-Item -Recurse -Force .\build, .\node_modules`, `Remove-Item src -Recurse -Include *.tmp`, `Remove-Item src -WhatIf`, `go test .\... 2> $null`,
			`Set-Content -Value ..\profile -Path own`, `New-Item -ItemType Directory src\new`, `Rename-Item src\a.go b.go`, `Copy-Item -Destination own -Path ..\profile`,
			`$d = New-TemporaryFile; Remove-Item $d`, `Get-ChildItem | Where-Object { $_.Length -gt 0 }`,
			`Write-Host 'x; git push' # git push`, `$h = @{ del = 'src' }`, `foreach ($f in ls) { Remove-Item $f.FullName }`,
		},
		"Deleting src/a.go": {
			`Remove-Item -Recurse -Force .\src`, `remove-item -LiteralPath 'src\a.go' -ErrorAction Stop`, `del own,src\a.go`, `Set-Location src; ri a.go`,
			`$dir = "src"; Remove-Item $dir`, "Remove-Item `\r\n src",
		},
		"outside the workspace":   {`"x" | Out-File -Encoding utf8 $env:USERPROFILE\x`, `Set-Content -Value x -Path ..\x`, `Copy-Item -Destination .. -Path own`, `Move-Item own ..\own`},
		"how your work is judged": {`Clear-Content check.sh`, `Rename-Item -NewName other -Path check.sh`},
		onlyRalphCommits:          {`& git.exe commit -m "x"`},
		onlyRalphPushes: {
			`x; if ($?) { git push }`, `try { $out = git push 2>&1 } catch {}`, `Write-Host "$(git push)"`, `1..3 | % { & 'git' push }`,
			`iex 'git push'`, `cmd /c "x & git push"`, `Start-Process git -ArgumentList push,origin -Wait`,
		},
		"cannot be read": {`if ($?) { git push`, `git push "`, `git push }`},
	})
}

func TestNoCommandLineHidesADeletionBeforeIt(t *testing.T) {
	g := project(t)
	pieces := strings.Fields(`rm mv cp git cd sed env bash -c -C -- -i -Path -Destination Rename-Item checkout reset "" * .. $x ${x[1]} $(a) <(a) ~a {a,b} [`)
	rapid.Check(t, func(t *rapid.T) {
		rest := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "words"), " ")
		g.topShell().powerShell(rest)
		g.Command(rest) // whatever it is, it must not crash the run
		if r := g.Command("rm draft; " + rest); r == nil || len(r.Deletes) != 1 && !strings.Contains(r.Reason, "cannot be read") {
			t.Fatalf("got %+v", r)
		}
	})
}

func TestTheAgentMayNotRunBdInAProjectOfBeads(t *testing.T) {
	g := project(t)
	expectReasons(t, g.Command, map[string][]string{"": {"bd close t-1"}})
	write(t, g.Work.Root, files{"src/.beads/config.yaml": ""})
	expectReasons(t, g.Command, map[string][]string{
		"":              {"echo bd close t-1", "bd version"},
		"Do not run bd": {"cd src && bd close t-1", "cd src/new; env A=b /bin/bd ready"},
	})
}
