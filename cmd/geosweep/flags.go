package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/geosweep/geosweep/experiments"
)

// maxWorkers is above the processors of any one machine, so that only a slip is refused.
const maxWorkers = 4096

// configFlags are the flags of every command that reads a config.
type configFlags struct {
	experiments.Options
	out            string
	programTimeout time.Duration
	// programWords repeats the programs' flags, for a command line that is to run the same ones.
	programWords []string
}

func (f *configFlags) addTo(c *cobra.Command) {
	c.Flags().StringVar(&f.out, "out", "", "output `folder` (default results/<config name>)")
	c.Flags().StringArrayVar(&f.Set, "set", nil,
		"override a `key=value` of the config, such as trials=50, n=[1000,4000] or f_out.p=0.1")
	c.Flags().StringVar(&f.Connection, "connection", "", "keep only the connection of this `name`")
	f.addProgramsTo(c)
}

// dir returns the output folder for a config of the given name.
func (f *configFlags) dir(name string) string { return cmp.Or(f.out, filepath.Join("results", name)) }

func addWorkersFlag(c *cobra.Command, workers *int) {
	c.Flags().Func("workers", "run `N` trials at a time (default one for each processor)", func(text string) error {
		count, err := strconv.Atoi(text)
		if err != nil || count < 1 || count > maxWorkers {
			return fmt.Errorf("use a whole number from 1 to %d", maxWorkers)
		}
		*workers = count
		return nil
	})
}

func positiveTime(text string) (time.Duration, error) {
	length, err := time.ParseDuration(text)
	if err != nil || length <= 0 {
		return 0, errors.New("use a positive time with its unit, such as 90s, 10m or 8h")
	}
	return length, nil
}

func addFormatFlag(c *cobra.Command, formats *[]string) {
	c.Flags().StringSliceVar(formats, "format", nil, "`formats` of the figures: png, svg, pdf, or none (default png)")
}
