package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/geosweep/geosweep/experiments"
)

// addProgramsTo adds the flags that fill in Programs. They may come in any order.
func (f *configFlags) addProgramsTo(c *cobra.Command) {
	add := func(name, usage string, set func(string) error) {
		c.Flags().Func(name, usage, func(text string) error {
			f.programWords = append(f.programWords, "--"+name, text)
			return set(text)
		})
	}
	named := func(name, usage, form string, set func(*experiments.Program, string) error) {
		add(name, usage, func(text string) error {
			program, value, _ := strings.Cut(text, "=")
			program = strings.TrimSpace(program)
			if program == "" || strings.Contains(program, " ") || strings.TrimSpace(value) == "" {
				return fmt.Errorf("use %s", form)
			}
			return set(f.program(program), value)
		})
	}
	named("program", "an estimator in any language, as `NAME=COMMAND`; see geosweep example",
		"NAME=COMMAND, such as 'spectral=python spectral.py'", setCommand)
	named("program-uses", "a file that a program imports, as `NAME=FILE`: editing it then reruns the trials",
		"NAME=FILE, such as spectral=helpers.py or 'spectral=lib/*.py'", addFile)
	named("program-revision", "any text, as `NAME=TEXT`: changing it reruns a program's trials",
		"NAME=TEXT, such as spectral=2", setRevision)
	timeout := duration(experiments.DefaultProgramTimeout.Seconds())
	add("program-timeout", "fail a trial whose program takes over this `time` (default "+timeout+")", f.setTimeout)
}

// program returns the program of a name, which it first adds if need be.
func (f *configFlags) program(name string) *experiments.Program {
	i := slices.IndexFunc(f.Programs, func(p experiments.Program) bool { return p.Name == name })
	if i < 0 {
		i = len(f.Programs)
		f.Programs = append(f.Programs, experiments.Program{Name: name, Timeout: f.programTimeout})
	}
	return &f.Programs[i]
}

func setCommand(p *experiments.Program, command string) (err error) {
	if p.Command != nil {
		return fmt.Errorf("there already is a program named %q: choose another name", p.Name)
	}
	if runtime.GOOS == "windows" { // where a backslash is part of a path, and no escape
		command = strings.ReplaceAll(command, `\`, "/")
	}
	p.Command, err = shellquote.Split(command)
	return err
}

func addFile(p *experiments.Program, file string) error {
	p.Uses = append(p.Uses, file)
	return nil
}

func setRevision(p *experiments.Program, revision string) error {
	p.Revision = revision
	return nil
}

func (f *configFlags) setTimeout(text string) (err error) {
	f.programTimeout, err = positiveTime(text)
	for i := range f.Programs {
		f.Programs[i].Timeout = f.programTimeout
	}
	return err
}
