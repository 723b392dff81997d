//go:build unix

package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// guardScript reads the id of a process group, and kills the group when its input ends. That happens however geosweep
// ends, also by SIGKILL. The signals that a batch system sends to all of a job's processes do not stop it.
const guardScript = `trap '' HUP INT TERM; read -r group || exit; read -r nothing; kill -s KILL -- "-$group"`

// group is a program with all that it starts.
type group struct {
	id      int // of the program, its process group and its session
	guard   *exec.Cmd
	toGuard io.WriteCloser
	killed  sync.Once
}

// startGroup starts a command in a session of its own. Ctrl-C then reaches geosweep alone, and fails no trial.
func startGroup(command *exec.Cmd) (g *group, err error) {
	g = &group{guard: exec.Command("/bin/sh", "-c", guardScript)}
	g.guard.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if g.toGuard, err = g.guard.StdinPipe(); err != nil {
		return nil, err
	}
	if err := g.guard.Start(); err != nil {
		return nil, err
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		g.dismissGuard()
		return nil, err
	}
	g.id = command.Process.Pid
	fmt.Fprintln(g.toGuard, g.id)
	return g, nil
}

func (g *group) dismissGuard() {
	_ = g.toGuard.Close()
	_ = g.guard.Wait() // it fails if it finds nothing left to kill
}

// kill acts only once, since the system may give the id to another process afterwards.
func (g *group) kill() {
	g.killed.Do(func() {
		g.killDetached()
		_ = unix.Kill(-g.id, unix.SIGKILL) // it fails if all have ended
		g.dismissGuard()
	})
}

// awaitRead reports whether the program has read all its input. It gives up when the program writes or ends, or ctx
// does. It closes programsInput.
func (p *process) awaitRead(ctx context.Context) bool {
	defer closeAll(p.programsInput)
	const pause = 2 // ms; no event tells that a pipe has become empty
	for ctx.Err() == nil {
		spoke := isReadable(p.stdout, pause)
		if !isReadable(p.programsInput, 0) {
			return true
		}
		if spoke {
			return false
		}
	}
	return false
}

// hasOutput reports whether a program has written something, or has ended.
func hasOutput(output syscall.Conn) bool { return isReadable(output, 0) }

// isReadable reports whether a read would return at once, with data or at the end of the file.
func isReadable(file syscall.Conn, milliseconds int) bool {
	raw, err := file.SyscallConn()
	if err != nil {
		return true
	}
	ready := 0
	poll := func(descriptor uintptr) {
		for {
			ready, err = unix.Poll([]unix.PollFd{{Fd: int32(descriptor), Events: unix.POLLIN}}, milliseconds)
			if !errors.Is(err, unix.EINTR) {
				return
			}
		}
	}
	return raw.Control(poll) != nil || ready != 0
}
