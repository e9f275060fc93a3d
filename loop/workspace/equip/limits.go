package equip

import (
	"fmt"

	"github.com/dustin/go-humanize"
)

// size is an amount of files, or a limit on one.
type size struct {
	files int
	bytes int64
}

// sizeLimits keep large data out of a workspace. What counts against dependencies counts against no other limit.
type sizeLimits struct {
	file         int64
	folder       size
	dependencies size // for each dependency folder
	total        size
}

// limits is a variable so that tests need no large files.
var limits = sizeLimits{
	file:         100 * humanize.MByte,
	folder:       size{files: 20_000, bytes: 500 * humanize.MByte},
	dependencies: size{files: 500_000, bytes: 10 * humanize.GByte},
	total:        size{files: 100_000, bytes: 2 * humanize.GByte},
}

func (s *size) add(other size) {
	s.files += other.files
	s.bytes += other.bytes
}

func (s size) exceeds(limit size) bool { return s.files > limit.files || s.bytes > limit.bytes }

// String words a limit.
func (s size) String() string {
	return fmt.Sprintf("%s files or %s", humanize.Comma(int64(s.files)), humanize.Bytes(uint64(s.bytes)))
}
