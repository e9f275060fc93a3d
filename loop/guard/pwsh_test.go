//go:build pwsh

package guard

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"
)

// listCommands has PowerShell's own parser read each line of a JSON list. It runs none of them.
const listCommands = `
$read = foreach ($line in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
	$faults = $null
	$tree = [Management.Automation.Language.Parser]::ParseInput($line, [ref]$null, [ref]$faults)
	$commands = foreach ($command in $tree.FindAll({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true)) {
		($command.CommandElements | ForEach-Object { if ($_ -is [Management.Automation.Language.StringConstantExpressionAst]) { $_.Value } else { $_.Extent.Text } }) -join '|'
	}
	@{ valid = $faults.Count -eq 0; commands = @($commands) }
}
ConvertTo-Json -Depth 3 @($read)`

// surroundings are the places in which a command can stand, or only seem to.
var surroundings = []string{
	"%", "x; if ($?) { % }", "if (Test-Path a) { x } elseif ($b -gt 1) { x } else {%}", "x && %", "x || % | Out-Null", "x\r\n%", "$r = %", "[int]$r=%", "$r += (%)",
	"foreach ($f in %) { $f }", "1..3 | ForEach-Object { % }", "try { % } catch { throw } finally { x }", "do { % } while ($false)", "for ($i = 0; $i -lt 2; $i++) { % }",
	"switch ($a) { 'b' { % } default { x } }", "function f($a) { return % }", "& { % }", "$(%)", "@(%).Count", `Write-Host "a $(%) b"`, "@{ k = % }", "% 2>&1", "% # it's done",
	"<# it's { #> %", "Write-Host 'it''s }'; %", "Write-Host \"a`\" {\"; %", "Write-Host @'\nit's \"\n'@\n%", "Write-Host @\"\n\" $(%)\n\"@", "$env:A = 'b'; %", "Write-Host a#b; %",
	"# %", "Write-Host '; x'; %",
}

var commands = []string{
	"git push", "& git push origin main", `& 'git' "push"`, "git `\n push", "git pu`sh", "git “push”", `git commit -m 'it''s "done"'`, `Remove-Item -Recurse .\src`, `git -C 'my folder' push`,
	"Write-Host 'git push'", `Write-Host "; git push"`,
}

func TestTheGuardFindsTheSameCommandsAsPowerShell(t *testing.T) {
	var lines []string
	for seed := range 1500 {
		lines = append(lines, rapid.Custom(func(t *rapid.T) string {
			line := rapid.SampledFrom(commands).Draw(t, "command")
			for _, around := range rapid.SliceOfN(rapid.SampledFrom(surroundings), 1, 3).Draw(t, "surroundings") {
				line = strings.Replace(around, "%", line, 1)
			}
			return line
		}).Example(seed))
	}
	valid := 0
	for i, parsed := range parseWithPowerShell(t, lines) {
		if !parsed.Valid {
			continue
		}
		valid++
		want := slices.DeleteFunc(parsed.Commands, isOfNoConcern)
		for i := range want {
			want[i] = strings.ReplaceAll(want[i], `\`, "/")
		}
		if got := commandsIn(t, lines[i]); !slices.Equal(got, want) {
			t.Errorf("%q\n\thas %q, and the guard finds %q", lines[i], want, got)
		}
	}
	if valid < len(lines)/2 {
		t.Errorf("PowerShell takes only %d of the %d lines", valid, len(lines))
	}
	t.Logf("compared %d lines", valid)
}

func isOfNoConcern(command string) bool {
	return !strings.HasPrefix(command, "git|") && !strings.HasPrefix(command, "Remove-Item|")
}

type parsedLine struct {
	Valid    bool
	Commands []string
}

func parseWithPowerShell(t *testing.T, lines []string) []parsedLine {
	t.Helper()
	input, err := json.Marshal(lines)
	must(t, err)
	cmd := exec.CommandContext(t.Context(), "pwsh", "-NoProfile", "-NonInteractive", "-Command", listCommands)
	cmd.Env = append(cmd.Environ(), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_CLI_TELEMETRY_OPTOUT=1", "HOME="+t.TempDir())
	cmd.Stdin = strings.NewReader(string(input))
	output, err := cmd.Output()
	must(t, err)
	var parsed []parsedLine
	must(t, json.Unmarshal(output, &parsed))
	return parsed
}

func commandsIn(t *testing.T, line string) (found []string) {
	t.Helper()
	posix, err := fromPowerShell(line)
	if err != nil {
		return []string{err.Error()}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(posix), "")
	must(t, err)
	for _, statement := range file.Stmts {
		if call, isCall := statement.Cmd.(*syntax.CallExpr); isCall {
			found = append(found, strings.Join(new(shell).expand(call.Args...), "|"))
		}
	}
	return slices.DeleteFunc(found, isOfNoConcern)
}
