package cli

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ralph/loop"
	"ralph/loop/event"
)

var rewrites = flag.Bool("rewrite", false, "rewrite the reference in docs/commands.md")

func readPage(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestTheManualDescribesEveryCommand(t *testing.T) {
	const path, marker = "../../docs/commands.md", "<!-- Written by: go test ./ui/cli -run DescribesEveryCommand -rewrite -->\n"
	page := readPage(t, path)
	prose, _, _ := strings.Cut(page, marker)
	var want strings.Builder
	want.WriteString(prose + marker)
	root := newRootCommand(&app{})
	for _, group := range root.Groups() {
		fmt.Fprintf(&want, "\n## %s\n", group.ID)
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				describeCommand(&want, cmd)
			}
		}
	}
	if *rewrites {
		if err := os.WriteFile(path, []byte(want.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if page != want.String() {
		t.Error("docs/commands.md is stale: run go test ./ui/cli -run DescribesEveryCommand -rewrite")
	}
}

func describeCommand(page *strings.Builder, cmd *cobra.Command) {
	if cmd.Hidden {
		return
	}
	fmt.Fprintf(page, "\n### %s %s\n\n", cmd.Parent().CommandPath(), cmd.Use)
	if cmd.Long != "" {
		fmt.Fprintln(page, cmd.Long)
	} else {
		fmt.Fprintln(page, cmd.Short+".")
	}
	if cmd.Example != "" {
		fmt.Fprintf(page, "\n```text\n%s\n```\n", withoutIndent(cmd.Example))
	}
	if flags := describeFlags(cmd); flags != "" {
		fmt.Fprintf(page, "\n```text\n%s\n```\n", flags)
	}
	for _, sub := range cmd.Commands() {
		describeCommand(page, sub)
	}
}

// describeFlags leaves out --verbose, which every command has.
func describeFlags(cmd *cobra.Command) string {
	if cmd.Flags().Lookup("parallel") != nil {
		return flagsByTopic(cmd.LocalFlags())
	}
	own := &pflag.FlagSet{}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if f.Name != "verbose" {
			own.AddFlag(f)
		}
	})
	return withoutIndent(own.FlagUsages())
}

var helpIndent = regexp.MustCompile(`(?m)^  `)

func withoutIndent(text string) string {
	return strings.TrimRight(helpIndent.ReplaceAllString(text, ""), "\n")
}

// jsonNames lists the members of the object that a type is written as.
func jsonNames(typ reflect.Type) (names []string) {
	for field := range typ.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "":
			names = append(names, jsonNames(field.Type)...)
		case name != "" && name != "-":
			names = append(names, name)
		}
	}
	return names
}

func requireNamed(t *testing.T, text, where string, typ reflect.Type) {
	t.Helper()
	for _, name := range jsonNames(typ) {
		if !strings.Contains(text, "`"+name+"`") {
			t.Errorf("docs/json.md does not name %q under %s", name, where)
		}
	}
}

func TestTheManualNamesEveryMemberOfTheJSON(t *testing.T) {
	page := readPage(t, "../../docs/json.md")
	sections := map[string]reflect.Type{
		"A run's status": reflect.TypeFor[statusReport](),
		"A task":         reflect.TypeFor[taskReport](),
		"A list of runs": reflect.TypeFor[runReport](),
		"A dry run":      reflect.TypeFor[loop.DryRunReport](),
		"A merge":        reflect.TypeFor[mergeReport](),
	}
	for heading, typ := range sections {
		_, section, _ := strings.Cut(page, "# "+heading+"\n")
		section, _, _ = strings.Cut(section, "\n#")
		requireNamed(t, section, heading, typ)
	}
	_, events, _ := strings.Cut(page, "# Events\n")
	bookkeeping := regexp.MustCompile("(?m)^Events that are Ralph's own bookkeeping.*").FindString(events)
	for _, body := range event.Bodies {
		name := "`" + body.Type() + "`"
		if strings.Contains(bookkeeping, name) {
			continue
		}
		row := regexp.MustCompile(`(?m)^\| ` + name + ` \|.*`).FindString(events)
		if row == "" {
			t.Errorf("docs/json.md has no row for the event %s", name)
		}
		requireNamed(t, row, name, reflect.TypeOf(body))
	}
}
