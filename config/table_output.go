package config

// Themes are the values of the theme setting. Each but the first has a palette in ui/look.
var Themes = []string{
	"auto", "dark", "light", "terminal", "catppuccin-mocha", "catppuccin-latte", "dracula",
	"gruvbox-dark", "gruvbox-light", "nord", "solarized-dark", "solarized-light",
}

// outputSettings say how a run shows itself, and whom it tells.
var outputSettings = []setting{
	{"verbose", flag{name: "verbose", short: "v"}, "also show prompts, tool output and git commands",
		func(s *Settings) field { return toggleField{&s.Verbose} }},
	{"notify", flag{name: "no-notify"}, "send a notification when Ralph needs you or ends",
		func(s *Settings) field { return toggleField{&s.Notify} }},
	{"theme", flag{}, "the screen's colours, where auto follows the terminal's background",
		func(s *Settings) field { return choiceField{&s.Theme, Themes} }},
	{"keys", flag{}, "other keys for the screen's actions, by the action's name; a repository's settings cannot set them",
		func(s *Settings) field { return keymapField{&s.Keymap} }},
	{"hooks.runStart", flag{}, "a command to run when a run starts",
		func(s *Settings) field { return textField{&s.Hooks.RunStart} }},
	{"hooks.taskDone", flag{}, "a command to run when a task is done",
		func(s *Settings) field { return textField{&s.Hooks.TaskDone} }},
	{"hooks.taskFailed", flag{}, "a command to run when a task fails",
		func(s *Settings) field { return textField{&s.Hooks.TaskFailed} }},
	{"hooks.waiting", flag{}, "a command to run when Ralph waits for you",
		func(s *Settings) field { return textField{&s.Hooks.Waiting} }},
	{"hooks.runEnd", flag{}, "a command to run when a run ends",
		func(s *Settings) field { return textField{&s.Hooks.RunEnd} }},
}
