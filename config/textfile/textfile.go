// Package textfile reads and rewrites the small text files that people edit by
// hand: settings and plans. It imports no other Ralph package.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most bytes that one file may hold.
const MaxSize = 32 << 20

const bom = "\uFEFF"

// Text is a file's content. Line endings are left as they were.
type Text struct {
	Body string
	// BOM says that the file began with a byte order mark, which Write puts back.
	BOM bool
}

// Decode reads UTF-8, or UTF-16 that has a byte order mark. Bytes that are not
// valid UTF-8 pass through, so that writing the text back loses none of them.
func Decode(r io.Reader) (Text, error) {
	raw, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return Text{}, err
	}
	if len(raw) > MaxSize {
		return Text{}, fmt.Errorf("it is larger than the limit of %d MB: split it up", MaxSize>>20)
	}
	body, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return Text{}, fmt.Errorf("%w: save it as UTF-8", err)
	}
	if bytes.IndexByte(body, 0) >= 0 {
		return Text{}, errors.New("it is not text, or is UTF-16 without a byte order mark: save it as UTF-8")
	}
	return Text{Body: string(body), BOM: bytes.HasPrefix(raw, []byte(bom))}, nil
}

// Read decodes the file at path. A missing file wraps fs.ErrNotExist.
func Read(path string) (Text, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for ever.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return Text{}, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && !info.Mode().IsRegular() {
		return Text{}, fmt.Errorf("cannot read %s: it is not a regular file", path)
	}
	text, err := Decode(f)
	if err != nil {
		return Text{}, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return text, nil
}

// ReadOrEmpty is Read for a file that need not exist.
func ReadOrEmpty(path string) (Text, error) {
	text, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Text{}, nil
	}
	return text, err
}

// Newline is the line ending that the text uses.
func (t Text) Newline() string {
	if i := strings.IndexByte(t.Body, '\n'); i > 0 && t.Body[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// Write replaces the file with UTF-8 in one step. It keeps the file's mode,
// writes through a symbolic link, and makes the folders that are missing.
func (t Text) Write(path string) error {
	if err := t.write(path); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func (t Text) write(path string) error {
	content := t.Body
	if t.BOM {
		content = bom + content
	}
	// Read would refuse the file from then on.
	if len(content) > MaxSize {
		return fmt.Errorf("it would be larger than the limit of %d MB: split it up", MaxSize>>20)
	}
	if err := createIfMissing(path); err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return atomic.WriteFile(target, strings.NewReader(content))
}

// createIfMissing makes an empty file with the usual mode. An atomic write takes
// the mode of the file that it replaces, and would make a new one private.
func createIfMissing(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, nil, 0o666)
}

// Place names a byte offset of body as line:column, both counted from 1.
func Place(body string, offset int) string {
	before := body[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("%d:%d", strings.Count(before, "\n")+1, len([]rune(line))+1)
}
