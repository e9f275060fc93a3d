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
	case list, globsOrAll, checks:
		return true
	}
	return false
}

// AddFlags adds the flags of the given settings to fs, or all flags if none is given.
func AddFlags(fs *pflag.FlagSet, keys ...string) {
	defaults := Defaults()
	for _, row := range table {
		if row.flag.name == "" || len(keys) > 0 && !slices.Contains(keys, row.key) {
			continue
		}
		value := &flagValue{row: row}
		f := fs.VarPF(value, row.flag.name, row.flag.short, row.help)
		field := row.field(&defaults)
		switch field.(type) {
		case toggle:
			f.NoOptDefVal = "true"
		case globsOrAll:
			f.NoOptDefVal = everyFile
		case choice:
			f.Usage += ": " + field.accepts()
		}
		switch shown := field.String(); {
		case row.flag.negates():
			f.Usage = "do not " + f.Usage
		case repeatable(field):
			f.Usage += " (repeatable)"
		case !slices.Contains([]string{"", "0", "false", "none"}, shown):
			f.Usage += " (default " + shown + ")"
		}
		if row.flag.alias != "" {
			f.Usage += " (also --" + row.flag.alias + ")"
			fs.VarPF(value, row.flag.alias, "", row.help).Hidden = true
		}
	}
}

func (s *Settings) readFlags(fs *pflag.FlagSet) (err error) {
	fs.VisitAll(func(f *pflag.Flag) {
		v, ours := f.Value.(*flagValue)
		if !ours || !f.Changed || err != nil {
			return
		}
		field := v.row.field(s)
		literal := field.literal(v.typed[len(v.typed)-1])
		on, notBool := strconv.ParseBool(literal)
		_, all := field.(globsOrAll)
		switch {
		case notBool == nil && v.row.flag.negates():
			literal = strconv.FormatBool(!on)
		case repeatable(field) && (notBool != nil || !all):
			literal = compact(slices.Compact(slices.Clone(v.typed)))
		}
		err = assignment{s, v.row, Origin{Name: "--" + f.Name}}.decodeLiteral(literal)
	})
	return err
}
