package program

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/model"
)

const (
	// opening starts every request. It is sent ahead of the first, and a program that has read it has started up.
	opening = "{"
	// pipeBytes is what a pipe holds on Linux and macOS.
	pipeBytes = 64 << 10
	// leastStartUp is the time that a program gets to start, however short its timeout.
	leastStartUp = 10 * time.Second
	// exitGrace is the time that a program gets to end by itself, once its input or its output is closed.
	exitGrace = time.Second
	// drainGrace is how long the pipes of a program that has ended are read, if its children hold them open.
	drainGrace = 200 * time.Millisecond
)

// defaultEnvironment holds unless the user's environment says otherwise. The workers already fill the processors, so
// numerical libraries get one thread, and a Python program need not flush its replies.
var defaultEnvironment = []string{
	"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "VECLIB_MAXIMUM_THREADS=1",
	"PYTHONUNBUFFERED=1",
}

// process is one running copy of a program. It answers one request at a time.
type process struct {
	timeout time.Duration

	command *exec.Cmd
	group   *group
	stdin   *os.File
	stdout  *os.File
	// programsInput is the other end of stdin. It is open here too until the program has started up.
	programsInput *os.File
	stderr        tail
	exited        chan struct{} // closed when the program and its children are gone
	opened        bool          // the next request's opening has been sent
	table         *table        // of the last request
}

// launch returns a process that has begun to read its input.
func (r *runner) launch(ctx context.Context) (*process, error) {
	p := &process{timeout: r.Timeout, exited: make(chan struct{}), opened: true}
	if err := p.start(r.Command); err != nil {
		closeAll(p.programsInput, p.stdin, p.stdout)
		return nil, fmt.Errorf("cannot start: %w", err)
	}
	if err := p.awaitStartUp(ctx); err != nil {
		return nil, p.fail(fmt.Errorf("cannot start: it %w", err))
	}
	// Only now has the program surely read its code.
	if err := r.checkUnchanged(); err != nil {
		p.kill()
		return nil, err
	}
	return p, nil
}

// start runs the command, with the opening in its input.
func (p *process) start(words []string) (err error) {
	if p.programsInput, p.stdin, err = os.Pipe(); err != nil {
		return err
	}
	if _, err := p.stdin.WriteString(opening); err != nil {
		return err
	}
	var programsOutput *os.File
	if p.stdout, programsOutput, err = os.Pipe(); err != nil {
		return err
	}
	defer closeAll(programsOutput)

	p.command = exec.Command(words[0], words[1:]...)
	p.command.Env = slices.Concat(defaultEnvironment, os.Environ()) // of two values, the later holds
	p.command.Stdin = p.programsInput
	p.command.Stdout = programsOutput
	p.command.Stderr = &p.stderr
	p.command.WaitDelay = drainGrace
	if p.group, err = startGroup(p.command); err != nil {
		return err
	}
	go func() {
		_ = p.command.Wait() // the outcome is in its ProcessState
		p.group.kill()
		_ = p.stdout.SetReadDeadline(time.Now().Add(drainGrace)) // not on Windows, where no child gets away
		close(p.exited)
	}()
	return nil
}

// awaitStartUp waits until the program has read the opening.
func (p *process) awaitStartUp(ctx context.Context) error {
	limit := max(p.timeout, leastStartUp)
	waiting, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if p.awaitRead(waiting) {
		return nil
	}
	if waiting.Err() != nil {
		return fmt.Errorf("did not read its input within %s: %s", limit, timeoutAdvice)
	}
	return p.outOfTurn("before it read a request")
}

// outOfTurn describes output, or the end of it, that has come with no request to answer.
func (p *process) outOfTurn(when string) error {
	text := make([]byte, pipeBytes)
	if size, _ := p.stdout.Read(text); size > 0 {
		return fmt.Errorf("wrote %s %s: %s", excerpt(text[:size]), when, printAdvice)
	}
	return fmt.Errorf("%s %s", p.ending(), when)
}

const timeoutAdvice = "if it needs longer, raise --program-timeout"

var errTimeout = errors.New("gave no answer")

// ask sends a graph, and returns the line that answers it. After an error the process is of no more use.
func (p *process) ask(ctx context.Context, in detect.Input) ([]byte, error) {
	if !p.opened && hasOutput(p.stdout) {
		return nil, p.outOfTurn("after its last reply")
	}
	p.table = p.table.reusedFor(model.Model{Window: in.Graph.Window, Functions: in.Functions, Communities: in.Communities})
	line, err := encodeRequest(in, p.table)
	if err != nil {
		return nil, err
	}
	if p.opened {
		line, p.opened = line[len(opening):], false
	}
	// Writing and reading go on together, since a program may fill its output before it has read all its input. If a
	// write fails, the reader finds out why.
	go func() { _, _ = p.stdin.Write(line) }()
	var reply []byte
	read := make(chan error, 1)
	go func() {
		var err error
		reply, err = p.readLine(longestReply(in.Graph.Len()))
		read <- err
	}()

	select {
	case err := <-read:
		return reply, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-time.After(p.timeout):
		return nil, fmt.Errorf("%w within %s: it must read one line, then write and flush one; %s",
			errTimeout, p.timeout, timeoutAdvice)
	}
}

// readLine refuses output that has come along with the line, and would be taken for the next reply.
func (p *process) readLine(longest int) ([]byte, error) {
	output := bufio.NewReaderSize(io.LimitReader(p.stdout, int64(longest)+1), pipeBytes)
	line, err := output.ReadBytes('\n')
	more, _ := output.Peek(output.Buffered())
	switch {
	case len(line) > longest:
		return nil, fmt.Errorf("gave a reply of more than %d bytes, which starts %s", longest, excerpt(line))
	case len(line) == 0:
		return nil, errors.New(p.ending() + " without a reply")
	case err != nil:
		return nil, fmt.Errorf("%s after it wrote %s with no line end", p.ending(), excerpt(line))
	case len(more) > 0:
		next, _, _ := bytes.Cut(more, []byte("\n"))
		return nil, fmt.Errorf("wrote %s and then %s, for one request: a reply is one line, and %s",
			excerpt(line), excerpt(next), printAdvice)
	}
	return line, nil
}

// ending says what became of a program whose output has ended.
func (p *process) ending() string {
	if !p.endsInTime() {
		return "closed its output"
	}
	return fmt.Sprintf("ended (%s)", p.command.ProcessState)
}

func (p *process) endsInTime() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(exitGrace):
		return false
	}
}

// fail ends the process, and adds the last of its standard error to the cause.
func (p *process) fail(cause error) error {
	p.kill()
	if last := p.stderr.String(); last != "" {
		return fmt.Errorf("%w; its standard error ends:\n%s", cause, last)
	}
	return cause
}

// close ends the program's input, so that it can finish its own files, and then the process.
func (p *process) close() {
	p.group.killDetached() // they cannot be traced once their parent has ended
	closeAll(p.stdin)
	p.endsInTime()
	p.kill()
}

func (p *process) kill() {
	p.group.kill()
	<-p.exited
	closeAll(p.stdin, p.stdout)
}

// closeAll closes pipes. That loses nothing, and fails only for one that is not open.
func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}
