package copilot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/github/copilot-sdk/go/rpc"

	"ralph/config/textfile"
)

// settings are those of Copilot's settings that its own terminal program applies, and its runtime does not.
type settings struct {
	Model           string   `json:"model"`
	Effort          string   `json:"effortLevel"`
	DeniedURLs      []string `json:"deniedUrls"`
	DisabledSkills  []string `json:"disabledSkills"`
	DisabledServers []string `json:"disabledMcpServers"`
	DisableAllHooks bool     `json:"disableAllHooks"`

	// A repository cannot set these.
	Sandbox   rpc.SandboxConfig `json:"sandbox"`
	Subagents struct {
		Disabled []string `json:"disabledSubagents"`
	} `json:"subagents"`
}

// settingsFile is one of the repository's files of settings.
type settingsFile struct {
	path string

	Model           string          `json:"model"`
	Effort          string          `json:"effortLevel"`
	DeniedURLs      []string        `json:"deniedUrls"`
	DisabledSkills  []string        `json:"disabledSkills"`
	DisabledServers []string        `json:"disabledMcpServers"`
	DisableAllHooks *bool           `json:"disableAllHooks"`
	Hooks           json.RawMessage `json:"hooks"`
}

// settingsPaths are in rising order of rank.
var settingsPaths = []string{
	".claude/settings.json", ".claude/settings.local.json",
	".github/copilot/settings.json", ".github/copilot/settings.local.json",
}

func readSettingsFiles(root string) ([]settingsFile, error) {
	var files []settingsFile
	for _, path := range settingsPaths {
		file, err := readJSON[settingsFile](root, path)
		if err != nil {
			return nil, err
		}
		// Of another tool's settings Copilot takes only the hooks. The model there is not one of its own.
		if strings.HasPrefix(path, ".claude/") {
			file = settingsFile{Hooks: file.Hooks, DisableAllHooks: file.DisableAllHooks}
		}
		file.path = path
		files = append(files, file)
	}
	return files, nil
}

// mergeSettings follows Copilot's rules: a repository replaces the user's defaults, and can only add to their denials.
func mergeSettings(user map[string]rpc.UserSettingMetadata, files []settingsFile) (settings, error) {
	merged, err := decodeUserSettings(user)
	if err != nil {
		return settings{}, fmt.Errorf("read Copilot's settings.json: %w", err)
	}
	for _, file := range files {
		merged.Model = cmp.Or(file.Model, merged.Model)
		merged.Effort = cmp.Or(file.Effort, merged.Effort)
		merged.DeniedURLs = append(merged.DeniedURLs, file.DeniedURLs...)
		merged.DisabledSkills = append(merged.DisabledSkills, file.DisabledSkills...)
		merged.DisabledServers = append(merged.DisabledServers, file.DisabledServers...)
		if file.DisableAllHooks != nil {
			merged.DisableAllHooks = *file.DisableAllHooks
		}
	}
	return merged, nil
}

func decodeUserSettings(user map[string]rpc.UserSettingMetadata) (settings, error) {
	chosen := map[string]json.RawMessage{}
	for key, setting := range user {
		if !setting.IsDefault {
			chosen[key] = encode(setting.Value)
		}
	}
	var decoded settings
	err := json.Unmarshal(encode(chosen), &decoded)
	return decoded, err
}

// readJSON reads a file of the repository's, which may have comments. One that is missing or blank is the zero T.
func readJSON[T any](root, path string) (T, error) {
	var decoded T
	text, err := textfile.ReadOrEmpty(filepath.Join(root, path))
	if err != nil || strings.TrimSpace(text.Body) == "" {
		return decoded, err
	}
	parsed, err := textfile.ParseJSON(path, text.Body)
	if err != nil {
		return decoded, err
	}
	parsed.Minimize()
	if err := json.Unmarshal(parsed.Pack(), &decoded); err != nil {
		return decoded, fmt.Errorf("%s: %w", path, err)
	}
	return decoded, nil
}

// encode is for values that came as JSON, and so can be encoded again.
func encode[T any](decoded T) json.RawMessage {
	encoded, _ := json.Marshal(decoded)
	return encoded
}
