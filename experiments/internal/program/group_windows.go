package program

import (
	"context"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a program with all that it starts: a job object. Windows kills them when its handle is closed, as happens
// however geosweep ends.
type group struct {
	job    windows.Handle
	killed sync.Once
}

// startGroup starts a command in a process group of its own. Ctrl-C then reaches geosweep alone, and fails no trial.
func startGroup(command *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{job: job}
	// It starts suspended, since a child that it had before it joined the job would stay outside.
	const flags = windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: flags}
	if err := command.Start(); err != nil {
		g.kill()
		return nil, err
	}
	if err := g.adopt(command.Process.Pid); err != nil {
		g.kill()
		_ = command.Process.Kill() // it may have ended by itself
		_ = command.Wait()
		return nil, err
	}
	return g, nil
}

// resumeProcess spares a search for the process's thread, whose handle os/exec does not keep.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// adopt puts a suspended process in the job, and lets it run.
func (g *group) adopt(id int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(access, false, uint32(id))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	if err := windows.AssignProcessToJobObject(g.job, process); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (g *group) kill() {
	g.killed.Do(func() { _ = windows.CloseHandle(g.job) })
}

// killDetached has nothing to do, since no process can leave the job.
func (g *group) killDetached() {}

// awaitRead reports whether the program has read all its input. It gives up when the program ends, or ctx does. It
// closes programsInput.
func (p *process) awaitRead(ctx context.Context) bool {
	closeAll(p.programsInput)
	flushed := make(chan error, 1)
	go func() { flushed <- p.stdin.Sync() }() // on a pipe, this waits for the reader
	select {
	case err := <-flushed:
		return err == nil
	case <-ctx.Done():
		return false
	}
}

// hasOutput cannot tell here, so output that comes out of turn is found as a malformed reply.
func hasOutput(syscall.Conn) bool { return false }
