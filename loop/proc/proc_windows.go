package proc

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// NotFound is a batch file's exit code for a program that does not exist. A bare command line gives 1.
const NotFound = 9009

func shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	// cmd.exe does not read its command line by the rules that Go quotes for.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`, CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return cmd
}

// endGroup has no tree to follow once the shell has gone. The job of Contain ends what is left.
func endGroup(*exec.Cmd) {}

// Quote makes a path one word of a command line.
func Quote(text string) string {
	if strings.ContainsAny(text, " \t&|<>^()%!,;=") {
		return `"` + text + `"`
	}
	return text
}

// Contain puts Ralph into a job that Windows ends, with every process in it, when Ralph exits or is killed.
func Contain() error { return contain() }

var contain = sync.OnceValue(func() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
})

// Reap does nothing here: the job of Contain ends the processes.
func Reap(string) {}
