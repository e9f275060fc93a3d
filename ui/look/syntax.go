package look

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// tokenKind is what decides the colour of a piece of code.
type tokenKind uint8

const (
	plainToken tokenKind = iota
	keywordToken
	stringToken
	numberToken
	commentToken
	functionToken
	typeToken
	tokenKinds
)

// maxColouredBytes is the most code that is coloured at once. More, as in a minified file, would hold up a frame.
const maxColouredBytes = 16 << 10

// Language tells the tokens of code apart. The zero value leaves code plain. Any goroutine may use one.
type Language struct{ lexer chroma.Lexer }

// languages remembers each answer of Chroma, which takes milliseconds to try all its patterns on a name.
var languages = struct {
	sync.Mutex
	byName map[string]Language
}{byName: map[string]Language{}}

// specialNames are the patterns of file names that say more than an extension, such as CMakeLists.txt.
var specialNames = sync.OnceValue(func() []string {
	var patterns []string
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		for _, pattern := range lexer.Config().Filenames {
			if pattern != "*"+path.Ext(pattern) {
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns
})

// LanguageOf is the language of a file, by its name.
func LanguageOf(file string) Language {
	name := path.Base(file)
	isSpecial := slices.ContainsFunc(specialNames(), func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // A faulty pattern matches nothing.
		return matches
	})
	if !isSpecial {
		name = "file" + path.Ext(name)
	}
	return LanguageNamed(name)
}

// LanguageNamed is the language that a code fence names.
func LanguageNamed(name string) Language {
	languages.Lock()
	defer languages.Unlock()
	language, known := languages.byName[name]
	if !known && name != "" {
		language = Language{lexers.Get(name)}
		// A lexer compiles its rules at first use, which is better done now than while a frame is drawn.
		language.kindsIn("\n")
		languages.byName[name] = language
	}
	return language
}

// Read finds the tokens in lines that follow each other.
func (l Language) Read(lines []string) []Code {
	code := make([]Code, len(lines))
	var source strings.Builder
	for i, line := range lines {
		code[i].Text = expandToTabStops(line)
		source.WriteString(code[i].Text + "\n")
	}
	kinds := l.kindsIn(source.String())
	for i := range code {
		length := len(code[i].Text)
		code[i].kinds = kinds[:length]
		kinds = kinds[length+1:]
	}
	return code
}

// kindsIn has the kind of token for each byte of the source.
func (l Language) kindsIn(source string) (kinds []tokenKind) {
	kinds = make([]tokenKind, len(source))
	// Chroma reports a fault in a grammar by panicking, and the rest can as well stay plain.
	defer func() { _ = recover() }()
	if l.lexer == nil || len(source) > maxColouredBytes {
		return kinds
	}
	tokens, err := l.lexer.Tokenise(nil, source)
	if err != nil {
		return kinds
	}
	at := 0
	for token := range tokens.Stdlib() {
		kind := kindOf(token.Type)
		for end := min(at+len(token.Value), len(kinds)); at < end; at++ {
			kinds[at] = kind
		}
	}
	return kinds
}

// specialTokens are those whose colour does not follow from their category.
var specialTokens = map[chroma.TokenType]tokenKind{
	chroma.KeywordType: typeToken, chroma.NameClass: typeToken, chroma.NameBuiltin: typeToken,
	chroma.NameAttribute: typeToken, chroma.NameException: typeToken,
	chroma.NameFunction: functionToken, chroma.NameFunctionMagic: functionToken,
	chroma.NameDecorator: functionToken, chroma.NameTag: functionToken,
	chroma.KeywordConstant: numberToken, chroma.NameConstant: numberToken,
	chroma.CommentPreproc: keywordToken, chroma.OperatorWord: keywordToken,
	chroma.GenericHeading: keywordToken, chroma.GenericSubheading: keywordToken,
}

func kindOf(token chroma.TokenType) tokenKind {
	switch kind, isSpecial := specialTokens[token]; {
	case isSpecial:
		return kind
	case token.InCategory(chroma.Keyword):
		return keywordToken
	case token.InCategory(chroma.Comment):
		return commentToken
	case token.InSubCategory(chroma.LiteralString):
		return stringToken
	case token.InSubCategory(chroma.LiteralNumber):
		return numberToken
	}
	return plainToken
}
