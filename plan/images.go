package plan

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"
	nethtml "golang.org/x/net/html"
)

// withHTML keeps the HTML in a text, where an image may be too. What it renders is only ever read, and never shown.
var withHTML = goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe()))

// ImagesIn returns the address of each image that Markdown shows, once and in order. One in code or in a comment is not shown.
func ImagesIn(markdown string) []string {
	var page strings.Builder
	_ = withHTML.Convert([]byte(markdown), &page) // A Builder takes every write.
	return ImagesInHTML(page.String())
}

// ImagesInHTML is ImagesIn for HTML.
func ImagesInHTML(page string) []string {
	var addresses []string
	tokens := nethtml.NewTokenizer(strings.NewReader(page))
	for tokens.Next() != nethtml.ErrorToken {
		token := tokens.Token()
		if token.Type == nethtml.TextToken || token.Data != "img" {
			continue
		}
		for _, attribute := range token.Attr {
			address := strings.TrimSpace(attribute.Val)
			if attribute.Key == "src" && address != "" && !slices.Contains(addresses, address) {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}
