package proc

import (
	"net"
	"os"
	"os/exec"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// hookJobs are the jobs of the hooks that are running.
var hookJobs = struct {
	sync.Mutex
	jobs []job
}{}

// startHook is startTree for a command whose processes act for the user until they are ended.
func startHook(cmd *exec.Cmd) (end func(), err error) {
	hookJobs.Lock()
	defer hookJobs.Unlock()
	tree, err := startInJob(cmd)
	if err != nil {
		return nil, err
	}
	hookJobs.jobs = append(hookJobs.jobs, tree)
	return func() {
		hookJobs.Lock()
		defer hookJobs.Unlock()
		hookJobs.jobs = slices.DeleteFunc(hookJobs.jobs, func(other job) bool { return other == tree })
		tree.close()
	}, nil
}

// IsWorker reports whether the process at the other end of a connection was started by the agent or a check of
// this run. A hook is the user's own, and so no worker.
func IsWorker(conn *net.UnixConn, _ []string) (bool, error) {
	pid, err := peerOf(conn)
	contained := container.Load()
	if err != nil || pid == os.Getpid() || contained == nil {
		return false, err
	}
	hookJobs.Lock()
	defer hookJobs.Unlock()
	for _, hook := range hookJobs.jobs {
		if isHook, err := hook.has(pid); err != nil || isHook {
			return false, err
		}
	}
	return contained.has(pid)
}

var isProcessInJob = windows.NewLazySystemDLL("kernel32.dll").NewProc("IsProcessInJob")

func (j job) has(pid int) (bool, error) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return false, err
	}
	defer windows.CloseHandle(process)
	var isIn int32
	if ok, _, err := isProcessInJob.Call(uintptr(process), uintptr(j.handle), uintptr(unsafe.Pointer(&isIn))); ok == 0 {
		return false, err
	}
	return isIn != 0, nil
}

func peerPID(socket uintptr) (int, error) {
	// This is SIO_AF_UNIX_GETPEERPID in afunix.h.
	const getPeerPID = windows.IOC_OUT | windows.IOC_VENDOR | 256
	var pid, size uint32
	err := windows.WSAIoctl(windows.Handle(socket), getPeerPID, nil, 0, (*byte)(unsafe.Pointer(&pid)), uint32(unsafe.Sizeof(pid)), &size, nil, 0)
	return int(pid), err
}
