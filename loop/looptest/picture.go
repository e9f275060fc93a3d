package looptest

import (
	"image"
	"image/png"
	"strings"
)

// PNG is the content of a small image.
func PNG() string {
	var content strings.Builder
	_ = png.Encode(&content, image.NewGray(image.Rect(0, 0, 2, 2))) // A Builder takes every write.
	return content.String()
}
