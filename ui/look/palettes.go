package look

// palettes are the values of the theme setting. Where a well-known palette's grey
// would be hard to read on a tinted line, it is lighter here.
var palettes = map[string]palette{
	"dark": {
		dark: true, paper: "#17171F", accent: "#B49BFF", good: "#6BD79B", bad: "#FF7F8A", warn: "#F2C56B", info: "#74C7E3", dim: "#949494",
		syntax: syntaxColours{keywordToken: "#C9A7FF", stringToken: "#E6CB8B", numberToken: "#FFAB70", commentToken: "#8C8CA0", functionToken: "#82B8FF", typeToken: "#74D3D3"},
	},
	"light": {
		paper: "#FFFFFF", accent: "#6D3FD6", good: "#15803D", bad: "#C62B3C", warn: "#9A6700", info: "#0B7285", dim: "#6C6C6C",
		syntax: syntaxColours{keywordToken: "#7B35C9", stringToken: "#8A5A00", numberToken: "#B3470C", commentToken: "#6C6C78", functionToken: "#1D5BBF", typeToken: "#0B7285"},
	},
	"catppuccin-mocha": {
		dark: true, paper: "#1E1E2E", accent: "#CBA6F7", good: "#A6E3A1", bad: "#F38BA8", warn: "#F9E2AF", info: "#89DCEB", dim: "#9399B2",
		syntax: syntaxColours{keywordToken: "#CBA6F7", stringToken: "#A6E3A1", numberToken: "#FAB387", commentToken: "#9399B2", functionToken: "#89B4FA", typeToken: "#F9E2AF"},
	},
	"catppuccin-latte": {
		paper: "#EFF1F5", accent: "#8839EF", good: "#40A02B", bad: "#D20F39", warn: "#DF8E1D", info: "#179299", dim: "#6C6F85",
		syntax: syntaxColours{keywordToken: "#8839EF", stringToken: "#40A02B", numberToken: "#FE640B", commentToken: "#7C7F93", functionToken: "#1E66F5", typeToken: "#179299"},
	},
	"dracula": {
		dark: true, paper: "#282A36", accent: "#BD93F9", good: "#50FA7B", bad: "#FF5555", warn: "#FFB86C", info: "#8BE9FD", dim: "#8A96C0",
		syntax: syntaxColours{keywordToken: "#FF79C6", stringToken: "#F1FA8C", numberToken: "#BD93F9", commentToken: "#8A96C0", functionToken: "#50FA7B", typeToken: "#8BE9FD"},
	},
	"gruvbox-dark": {
		dark: true, paper: "#282828", accent: "#D3869B", good: "#B8BB26", bad: "#FB4934", warn: "#FABD2F", info: "#83A598", dim: "#A89984",
		syntax: syntaxColours{keywordToken: "#FE8019", stringToken: "#B8BB26", numberToken: "#D3869B", commentToken: "#A89984", functionToken: "#8EC07C", typeToken: "#FABD2F"},
	},
	"gruvbox-light": {
		paper: "#FBF1C7", accent: "#8F3F71", good: "#79740E", bad: "#9D0006", warn: "#B57614", info: "#076678", dim: "#7C6F64",
		syntax: syntaxColours{keywordToken: "#AF3A03", stringToken: "#79740E", numberToken: "#8F3F71", commentToken: "#7C6F64", functionToken: "#427B58", typeToken: "#076678"},
	},
	"nord": {
		dark: true, paper: "#2E3440", accent: "#88C0D0", good: "#A3BE8C", bad: "#BF616A", warn: "#EBCB8B", info: "#81A1C1", dim: "#909BB0",
		syntax: syntaxColours{keywordToken: "#81A1C1", stringToken: "#A3BE8C", numberToken: "#B48EAD", commentToken: "#909BB0", functionToken: "#88C0D0", typeToken: "#8FBCBB"},
	},
	"solarized-dark": {
		dark: true, paper: "#002B36", accent: "#6C71C4", good: "#859900", bad: "#DC322F", warn: "#B58900", info: "#2AA198", dim: "#839496",
		syntax: syntaxColours{keywordToken: "#859900", stringToken: "#2AA198", numberToken: "#D33682", commentToken: "#839496", functionToken: "#268BD2", typeToken: "#B58900"},
	},
	"solarized-light": {
		paper: "#FDF6E3", accent: "#6C71C4", good: "#859900", bad: "#DC322F", warn: "#B58900", info: "#2AA198", dim: "#657B83",
		syntax: syntaxColours{keywordToken: "#859900", stringToken: "#2AA198", numberToken: "#D33682", commentToken: "#657B83", functionToken: "#268BD2", typeToken: "#B58900"},
	},
	// Its syntax has neither red nor green, since those are all that marks a changed line.
	"terminal": {
		accent: "5", good: "2", bad: "1", warn: "3", info: "6", dim: "8",
		syntax: syntaxColours{keywordToken: "5", stringToken: "3", numberToken: "3", functionToken: "4", typeToken: "6"},
	},
}
