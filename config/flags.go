package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// flagValue keeps what was typed for Load to judge. Its type also tells a
// setting's flag from a command's own flag of the same name.
type flagValue struct {
	row   setting
	typed []string
}

func (v *flagValue) Set(typed string) error {
	v.typed = append(v.typed, typed)
	return nil
}

func (v *flagValue) String() string { return strings.Join(v.typed, " ") }

// Type is what the help shows after the flag's name. pflag shows nothing for "bool".
func (v *flagValue) Type() string {
	if v.row.flag.arg == "" {
		return "bool"
	}
	return v.row.flag.arg
}

func (f flag) negates() bool { return strings.HasPrefix(f.name, "no-") }

func repeatable(f field) bool {
	switch f.(type) {
	case listField, globsField, checksField:
		return true
	}
	return false
}

// AddFlags adds the flags of the given settings to fs, or all flags if none is given.
func AddFlags(fs *pflag.FlagSet, keys ...string) {
	defaults := Defaults()
	for _, row := range table {
		wanted := len(keys) == 0 || slices.Contains(keys, row.key)
		if wanted && row.flag.name != "" {
			addFlag(fs, row, row.field(&defaults))
		}
	}
}

func addFlag(fs *pflag.FlagSet, row setting, byDefault field) {
	value := &flagValue{row: row}
	added := fs.VarPF(value, row.flag.name, row.flag.short, flagUsage(row, byDefault))
	switch byDefault.(type) {
	case toggleField:
		added.NoOptDefVal = "true"
	case globsField:
		added.NoOptDefVal = everyFile
	}
	if row.flag.alias != "" {
		alias := fs.VarPF(value, row.flag.alias, "", row.help)
		alias.Hidden = true
	}
}

// flagUsage is the flag's text in the help.
func flagUsage(row setting, byDefault field) string {
	usage := row.help
	if _, isChoice := byDefault.(choiceField); isChoice {
		usage += ": " + byDefault.accepts()
	}
	switch {
	case row.flag.negates():
		usage = "do not " + usage
	case repeatable(byDefault):
		usage += " (repeatable)"
	case !slices.Contains([]string{"", "0", "false", "none"}, byDefault.String()):
		usage += " (default " + byDefault.String() + ")"
	}
	if row.flag.alias != "" {
		usage += " (also --" + row.flag.alias + ")"
	}
	return usage
}

func (s *Settings) readFlags(fs *pflag.FlagSet) error {
	var flags []*pflag.Flag
	fs.VisitAll(func(f *pflag.Flag) { flags = append(flags, f) })
	for _, f := range flags {
		value, isSetting := f.Value.(*flagValue)
		if !isSetting || !f.Changed {
			continue
		}
		a := assignment{s, value.row, Origin{Name: "--" + f.Name}}
		if err := a.decodeLiteral(value.literal(value.row.field(s))); err != nil {
			return err
		}
	}
	return nil
}

// literal is the JSON that the flag stands for: all its uses if it is repeatable, or else its last.
func (v *flagValue) literal(f field) string {
	last := f.literal(v.typed[len(v.typed)-1])
	on, err := strconv.ParseBool(last)
	isBool := err == nil
	_, takesBool := f.(globsField)
	switch {
	case isBool && v.row.flag.negates():
		return strconv.FormatBool(!on)
	case isBool && takesBool, !repeatable(f):
		return last
	default:
		return compactJSON(slices.Compact(slices.Clone(v.typed)))
	}
}
