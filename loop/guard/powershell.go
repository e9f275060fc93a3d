package guard

import (
	"path"
	"slices"
	"strings"
)

// cmdlets are PowerShell's commands and their aliases, by the POSIX command that does the same.
var cmdlets = map[string]string{
	"remove-item": "rm", "ri": "rm", "del": "rm", "erase": "rm", "rd": "rm",
	"move-item": "mv", "move": "mv", "mi": "mv", "rename-item": "ren", "ren": "ren", "copy-item": "cp", "copy": "cp",
	"set-content": "tee", "add-content": "tee", "clear-content": "tee", "out-file": "tee", "new-item": "mkdir", "ni": "mkdir",
	"set-location": "cd", "sl": "cd", "push-location": "cd", "pop-location": "cd",
}

// asPOSIXCommand gives a cmdlet as a POSIX command, and any other command as it is.
// It gives no command for a cmdlet whose files cannot be told from its arguments.
func asPOSIXCommand(name string, args []string) (string, []string) {
	command, isCmdlet := cmdlets[name]
	if !isCmdlet {
		return name, args
	}
	files, known := cmdletFiles(args)
	if !known {
		return "", nil
	}
	switch {
	case command == "tee" || command == "mkdir":
		files = files[:min(len(files), 1)] // What follows the file is its text.
	case command == "ren" && len(files) == 2:
		command = "mv"
		files[1] = path.Join(path.Dir(files[0]), path.Base(files[1]))
	}
	// PowerShell separates the files of a list with commas.
	return command, strings.FieldsFunc(strings.Join(files, ","), func(r rune) bool { return r == ',' })
}

// cmdletFiles lists the files that a cmdlet's arguments name, with the destination last.
func cmdletFiles(args []string) (files []string, known bool) {
	var named, positional, destination []string
	for i := 0; i < len(args); i++ {
		option := strings.ToLower(args[i])
		value := args[i+1 : min(i+2, len(args))]
		switch option {
		case "-whatif", "-filter", "-include", "-exclude":
			return nil, false
		case "-path", "-literalpath", "-filepath":
			named = append(named, value...)
			i++
		case "-destination", "-newname":
			destination = value
			i++
		case "-value", "-itemtype", "-type", "-name", "-encoding", "-inputobject", "-erroraction":
			i++
		default:
			if !strings.HasPrefix(option, "-") {
				positional = append(positional, args[i])
			}
		}
	}
	return slices.Concat(named, positional, destination), true
}
