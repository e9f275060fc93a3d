package config

import (
	stdflag "flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = stdflag.Bool("update", false, "rewrite the table in docs/settings.md")

func TestTheManualListsEverySetting(t *testing.T) {
	const path, marker = "../docs/settings.md", "<!-- Written by: go test ./config -update -->\n"
	data, err := os.ReadFile(path)
	check(t, err)
	page := strings.ReplaceAll(string(data), "\r\n", "\n")
	prose, _, _ := strings.Cut(page, marker)
	want := prose + marker + "\n| key | flag | variable | default | meaning |\n|---|---|---|---|---|\n"
	defaults := Defaults()
	for _, row := range table {
		var names []string
		for _, name := range []string{"-" + row.flag.short, "--" + row.flag.name, "--" + row.flag.alias} {
			if strings.Trim(name, "-") != "" {
				names = append(names, "`"+name+"`")
			}
		}
		field, help := row.field(&defaults), row.help
		switch field.(type) {
		case choiceField, templateField, globsField:
			help += "; " + field.accepts()
		}
		value := field.String()
		if strings.Trim(value, "[]{}") == "" {
			value = ""
		} else {
			value = "`" + value + "`"
		}
		want += fmt.Sprintf("| `%s` | %s | `%s` | %s | %s |\n", row.key, strings.Join(names, ", "), row.variable("ralph"), value, help)
	}
	if *update {
		check(t, os.WriteFile(path, []byte(want), 0o644))
	} else if page != want {
		t.Error("docs/settings.md is stale: run go test ./config -update")
	}
}
