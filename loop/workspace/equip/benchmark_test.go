//go:build unix

package equip

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// manyFiles gives files of 2 KB, twenty to a folder.
func manyFiles(folder string, count int) files {
	texts := files{}
	for i := range count {
		name := fmt.Sprintf("%s/%d/%d/%d.js", folder, i/1000, i/20, i)
		texts[name] = name + strings.Repeat("const a = 1;\n", 150)
	}
	return texts
}

func (p *project) equipUnwatched() {
	p.Helper()
	_, err := Equip(p.Context(), p.options)
	must(p, err)
}

// timed first has the disk catch up, so that one measurement does not pay for the writes of the one before.
func timed(work func()) time.Duration {
	syscall.Sync()
	start := time.Now()
	work()
	return time.Since(start)
}

// BenchmarkLargeProject has 50,000 tracked files and 30,000 of dependencies. Run it with -benchtime=3x.
func BenchmarkLargeProject(b *testing.B) {
	committed := manyFiles("src", 50_000)
	committed[".gitignore"] = "node_modules\n"
	p := newProject(b, committed, manyFiles("node_modules", 30_000))
	git(b, p.checkout, "gc", "--quiet")
	scratch := filepath.Dir(p.options.Slot)

	b.Run("new", func(b *testing.B) {
		var plainCopy, checkout, equip time.Duration
		for b.Loop() {
			dir := filepath.Join(scratch, fmt.Sprint(time.Now().UnixNano()))
			plainCopy += timed(func() { must(b, exec.Command("cp", "-a", p.checkout, dir+"-copy").Run()) })
			checkout += timed(func() { p.newWorkspace(dir) })
			equip += timed(p.equipUnwatched)
		}
		b.ReportMetric(plainCopy.Seconds()/float64(b.N), "cp-s")
		b.ReportMetric(checkout.Seconds()/float64(b.N), "checkout-s")
		b.ReportMetric(equip.Seconds()/float64(b.N), "equip-s")
		b.ReportMetric(float64(checkout+equip)/float64(plainCopy), "times-cp")
	})
	b.Run("reused", func(b *testing.B) {
		p.equipUnwatched()
		for b.Loop() {
			p.equipUnwatched()
		}
	})
}

func BenchmarkSmallProjectWithNothingUntracked(b *testing.B) {
	p := newProject(b, manyFiles("src", 50), nil)
	for b.Loop() {
		p.equipUnwatched()
	}
}
