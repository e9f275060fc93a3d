package config

import (
	"cmp"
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
	if err := s.readFiles(root); err != nil {
		return Defaults(), err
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
	dir, namePrefix := root, "."
	if global {
		dir, namePrefix = userConfigDir(), ""
	}
	if dir == "" {
		return nil
	}
	var paths []string
	for _, program := range programs {
		paths = append(paths, filepath.Join(dir, namePrefix+program, "config.json"))
	}
	return paths
}

// userConfigDir is the same on every system, unlike os.UserConfigDir. It is "" without a home folder.
func userConfigDir() string {
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return dir
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".config")
}

// Path returns the settings file that Ralph writes, or "" if there is no
// repository or home folder to hold it.
func Path(root string, global bool) string {
	if paths := Paths(root, global); len(paths) > 0 {
		return paths[0]
	}
	return ""
}

// IsPersonal reports whether a setting is passed over in a repository's files, which others may have written.
// One that could move "approve" to the key for "down" would have the user approve work unseen.
func IsPersonal(key string) bool { return key == "keys" }

// assignment decodes one setting and notes where it came from.
type assignment struct {
	s      *Settings
	row    setting
	origin Origin
}

func (a assignment) decode(v hujson.Value) error {
	if a.origin.InRepo && IsPersonal(a.row.key) {
		return nil
	}
	a.s.origins[a.row.key] = a.origin
	return a.row.field(a.s).decode(v)
}

func (a assignment) decodeLiteral(literal string) error {
	v, err := textfile.ParseJSON(a.origin.Name, literal)
	if err != nil {
		return err
	}
	return underKey(a.origin.Name, a.decode(v))
}

// readFiles reads the weakest file first, so that each overrides those before it.
func (s *Settings) readFiles(root string) error {
	for _, path := range slices.Backward(Paths(root, true)) {
		if err := s.readFile(path, Origin{Name: path}); err != nil {
			return err
		}
	}
	for _, path := range slices.Backward(Paths(root, false)) {
		name := filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
		if err := s.readFile(path, Origin{Name: name, InRepo: true}); err != nil {
			return err
		}
	}
	return nil
}

func (s *Settings) readFile(path string, origin Origin) error {
	file, err := textfile.ReadOrEmpty(path)
	if err != nil {
		return err
	}
	if strings.TrimSpace(file.Body) == "" {
		return nil
	}
	value, err := textfile.ParseJSON(origin.Name, file.Body)
	if err != nil {
		return err
	}
	err = s.fileDecoder(origin).decode(value)
	if f, ok := errors.AsType[*fault](err); ok {
		f.key = cmp.Or(f.key, "the file")
		return fmt.Errorf("%s:%s: %w", origin.Name, textfile.Place(file.Body, f.offset), err)
	}
	return err
}

// fileDecoder takes a key such as "hooks.runEnd" both with its dot and inside an object "hooks".
func (s *Settings) fileDecoder(origin Origin) group {
	top := group{}
	for _, row := range table {
		a := assignment{s, row, origin}
		top[row.key] = a
		outer, inner, nested := strings.Cut(row.key, ".")
		if !nested {
			continue
		}
		members, exists := top[outer].(group)
		if !exists {
			members = group{}
			top[outer] = members
		}
		members[inner] = a
	}
	return top
}

var wordStart = regexp.MustCompile(`\.|([A-Z])`)

// variable is the setting's name in the environment, such as RALPH_MAX_TOKENS.
func (row setting) variable(program string) string {
	return strings.ToUpper(program + "_" + wordStart.ReplaceAllString(row.key, "_$1"))
}

func (s *Settings) readEnvironment() error {
	for _, row := range table {
		name, typed := row.fromEnvironment()
		if typed == "" {
			continue
		}
		a := assignment{s, row, Origin{Name: name}}
		if err := a.decodeLiteral(row.field(s).literal(typed)); err != nil {
			return err
		}
	}
	return nil
}

// fromEnvironment returns the strongest of the setting's variables that is set, or "".
func (row setting) fromEnvironment() (name, value string) {
	for _, program := range programs {
		name := row.variable(program)
		if value := os.Getenv(name); value != "" {
			return name, value
		}
	}
	return "", ""
}
