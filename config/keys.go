package config

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Keys returns the name of every setting.
func Keys() []string {
	keys := make([]string, len(table))
	for i, row := range table {
		keys[i] = row.key
	}
	return keys
}

func lookupSetting(key string) (setting, bool) {
	for _, row := range table {
		if row.key == key {
			return row, true
		}
	}
	return setting{}, false
}

// findSetting is lookupSetting with an error that says what the user may have meant.
func findSetting(key string) (setting, error) {
	row, found := lookupSetting(key)
	if !found {
		return row, fmt.Errorf("there is no setting %q: %s", key, suggestKey(key, Keys()))
	}
	return row, nil
}

// suggestKey says what to type instead of a key that is not among known.
func suggestKey(key string, known []string) string {
	const maxListed = 10
	if closest := closestKey(key, known); closest != "" {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	if len(known) > maxListed {
		return "`ralph config list` shows the keys"
	}
	return "the keys are " + strings.Join(known, ", ")
}

// closestKey returns the known key that is spelt most like key, or "" if none comes close.
func closestKey(key string, known []string) string {
	typed := foldKey(fmt.Sprintf("%.60s", key))
	closest := ""
	distanceToBeat := len(typed)/3 + 2
	for _, name := range known {
		for _, spelling := range spellings(name) {
			distance := levenshtein.ComputeDistance(typed, foldKey(spelling))
			if spelling != "" && distance < distanceToBeat {
				closest = name
				distanceToBeat = distance
			}
		}
	}
	return closest
}

// spellings are what people may call a key: itself, its part after a group's name, and its flags.
func spellings(key string) []string {
	_, inner, _ := strings.Cut(key, ".")
	row, _ := lookupSetting(key)
	return []string{key, inner, row.flag.name, row.flag.alias}
}

var keySeparators = strings.NewReplacer("-", "", "_", "")

func foldKey(key string) string { return strings.ToLower(keySeparators.Replace(key)) }
