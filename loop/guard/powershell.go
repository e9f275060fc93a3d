package guard

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	callOperator = regexp.MustCompile(`(?m)(^|[;|]|&&)\s*& `)
	assigned     = regexp.MustCompile(`(?m)(^|;)\s*\$(\w+) *= *('[^']*'|"[^"]*")?`)
)

// fromPowerShell makes its paths and variables read as a POSIX shell's.
func fromPowerShell(line string) string {
	line = strings.NewReplacer("`\r\n", " ", "`\n", " ", "`", "", `\`, "/", "$env:", "$", "$Env:", "$", "$null", "/dev/null").Replace(line)
	return assigned.ReplaceAllStringFunc(callOperator.ReplaceAllString(line, "$1 "), func(text string) string {
		m := assigned.FindStringSubmatch(text)
		if m[3] == "" {
			m[3] = "$(true);" // the value of a command cannot be known
		}
		return m[1] + m[2] + "=" + m[3]
	})
}

// cmdlets are PowerShell's commands and their aliases, by the POSIX command that does the same.
var cmdlets = map[string]string{
	"remove-item": "rm", "ri": "rm", "del": "rm", "erase": "rm", "rd": "rm",
	"move-item": "mv", "move": "mv", "mi": "mv", "rename-item": "ren", "ren": "ren", "copy-item": "cp", "copy": "cp",
	"set-content": "tee", "add-content": "tee", "clear-content": "tee", "out-file": "tee", "new-item": "mkdir", "ni": "mkdir",
	"set-location": "cd", "sl": "cd", "push-location": "cd", "pop-location": "cd",
}

// posix gives a cmdlet as a POSIX command, and any other command as it is.
func posix(name string, args []string) (string, []string) {
	command, ok := cmdlets[name]
	if !ok {
		return name, args
	}
	var paths, rest, target []string
	for i := 0; i < len(args); i++ {
		value := args[i+1 : min(i+2, len(args))]
		switch option := strings.ToLower(args[i]); option {
		case "-whatif", "-filter", "-include", "-exclude": // which files it touches, only the tree will tell
			return "", nil
		case "-path", "-literalpath", "-filepath":
			paths, i = append(paths, value...), i+1
		case "-destination", "-newname":
			target, i = value, i+1
		case "-value", "-itemtype", "-type", "-name", "-encoding", "-inputobject", "-erroraction":
			i++
		default:
			if !strings.HasPrefix(option, "-") {
				rest = append(rest, args[i])
			}
		}
	}
	files := slices.Concat(paths, rest, target)
	switch {
	case command == "tee" || command == "mkdir":
		files = files[:min(len(files), 1)] // what follows is the text
	case command == "ren" && len(files) == 2:
		command, files[1] = "mv", path.Join(path.Dir(files[0]), path.Base(files[1]))
	}
	return command, strings.FieldsFunc(strings.Join(files, ","), func(r rune) bool { return r == ',' })
}
