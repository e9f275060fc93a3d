package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"github.com/tailscale/hujson"

	"ralph/config/textfile"
)

// MaxLimitedIterations is the most iterations that may be asked for without Unlimited.
const MaxLimitedIterations = 50

// programs are the names under which settings are looked for, the strongest first.
var programs = []string{"ralph", "ghcralph"}

// Load returns the settings in force. root is the repository's root, or "" outside
// one. fs may be nil; only the flags that AddFlags added and the user gave count.
// The cap on iterations is enforced only where --unlimited could lift it, so that
// it stops a run and not `ralph status`.
func Load(root string, fs *pflag.FlagSet) (Settings, error) {
	s := Defaults()
	s.origins = map[string]Origin{}
	for _, global := range []bool{true, false} {
		for _, path := range slices.Backward(Paths(root, global)) {
			origin := Origin{Name: path, InRepo: !global}
			if !global {
				origin.Name = filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
			}
			if err := s.readFile(path, origin); err != nil {
				return Defaults(), err
			}
		}
	}
	if err := s.readEnvironment(); err != nil {
		return Defaults(), err
	}
	if fs == nil {
		return s, nil
	}
	if err := s.readFlags(fs); err != nil {
		return Defaults(), err
	}
	if s.MaxIterations > MaxLimitedIterations && !s.Unlimited && fs.Lookup("unlimited") != nil {
		return Defaults(), fmt.Errorf("%d iterations (from %s) is more than %d: lower it, or add --unlimited",
			s.MaxIterations, s.Origin("maxIterations"), MaxLimitedIterations)
	}
	return s, nil
}

// Paths returns the settings files of the user (global) or of the repository,
// existing or not, the strongest first.
func Paths(root string, global bool) []string {
	dir, dot := root, "."
	if global {
		dir, dot = os.Getenv("XDG_CONFIG_HOME"), ""
		if home, err := os.UserHomeDir(); dir == "" && err == nil {
			dir = filepath.Join(home, ".config")
		}
	}
	if dir == "" {
		return nil
	}
	var paths []string
	for _, program := range programs {
		paths = append(paths, filepath.Join(dir, dot+program, "config.json"))
	}
	return paths
}

// Path returns the settings file that Ralph writes, or "" if there is no
// repository or home folder to hold it.
func Path(root string, global bool) string {
	if paths := Paths(root, global); len(paths) > 0 {
		return paths[0]
	}
	return ""
}

// assignment decodes one setting and notes where it came from.
type assignment struct {
	s      *Settings
	row    setting
	origin Origin
}

func (a assignment) decode(v hujson.Value) error {
	a.s.origins[a.row.key] = a.origin
	return a.row.field(a.s).decode(v)
}

func (a assignment) decodeLiteral(literal string) error {
	v, err := textfile.ParseJSON(a.origin.Name, literal)
	if err != nil {
		return err
	}
	return under(a.origin.Name, a.decode(v))
}

func (s *Settings) readFile(path string, origin Origin) error {
	file, err := textfile.ReadOrEmpty(path)
	if err != nil || strings.TrimSpace(file.Body) == "" {
		return err
	}
	v, err := textfile.ParseJSON(origin.Name, file.Body)
	if err != nil {
		return err
	}
	top := group{}
	for _, row := range table {
		top[row.key] = assignment{s, row, origin}
		if outer, inner, nested := strings.Cut(row.key, "."); nested {
			if top[outer] == nil {
				top[outer] = group{}
			}
			top[outer].(group)[inner] = top[row.key]
		}
	}
	err = top.decode(v)
	if f, ok := errors.AsType[*fault](err); ok {
		if f.key == "" {
			f.key = "the file"
		}
		return fmt.Errorf("%s:%s: %w", origin.Name, textfile.Place(file.Body, f.offset), err)
	}
	return err
}

var wordStart = regexp.MustCompile(`\.|([A-Z])`)

func (row setting) variable(program string) string {
	return strings.ToUpper(program + "_" + wordStart.ReplaceAllString(row.key, "_$1"))
}

func (s *Settings) readEnvironment() error {
	for _, row := range table {
		for _, program := range programs {
			name := row.variable(program)
			if typed := os.Getenv(name); typed != "" {
				if err := (assignment{s, row, Origin{Name: name}}).decodeLiteral(row.field(s).literal(typed)); err != nil {
					return err
				}
				break
			}
		}
	}
	return nil
}
