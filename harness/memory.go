package harness

import (
	"cmp"
	"math"
	"os"
	"runtime/debug"
	"strconv"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
)

// trialShare is the part of the memory that trials may plan to use. The rest is for garbage, errors in their
// estimates, and other programs.
const trialShare = 0.75

// MemoryLimit returns the bytes that this process may use: the least of the machine's memory, the limit of its
// control group, the memory of its Slurm job, "ulimit -v" and GOMEMLIMIT.
func MemoryLimit() float64 {
	goLimit := debug.SetMemoryLimit(-1) // a negative value only reads the limit
	return min(machineMemory(), slurmMemory(), float64(goLimit))
}

// MemoryBudget returns the bytes that running trials may need together.
func MemoryBudget() float64 { return trialShare * MemoryLimit() }

var machineMemory = sync.OnceValue(func() float64 {
	system, _ := memlimit.FromSystem() // both give 0 where there is no such limit
	group, _ := memlimit.FromCgroup()
	return float64(min(cmp.Or(system, math.MaxInt64), cmp.Or(group, math.MaxInt64), addressSpace()))
})

// slurmMemory returns the bytes that Slurm granted on this node, or infinity. By default Slurm sets no control group
// for memory, and only its variables tell. They are in MiB, and 0 stands for the whole node.
func slurmMemory() float64 {
	cpus := cmp.Or(envCount("SLURM_CPUS_ON_NODE"), envCount("SLURM_CPUS_PER_TASK"), 1)
	mebibytes := cmp.Or(envCount("SLURM_MEM_PER_NODE"), envCount("SLURM_MEM_PER_CPU")*cpus, math.Inf(1))
	return mebibytes * humanize.MiByte
}

// envCount returns the whole number in an environment variable, or 0.
func envCount(name string) float64 {
	count, _ := strconv.ParseUint(os.Getenv(name), 10, 64)
	return float64(count)
}

// Fits refuses a cell of which even one trial needs more memory than the budget.
func (c *Cell) Fits(budget float64) error {
	if c.Bytes <= budget {
		return nil
	}
	return BadInput("%s: one trial of %s needs about %s of memory, above the limit of %s here: "+
		"lower n or lambda, or use a larger machine",
		c.Point, c.Measure, humanize.SIWithDigits(c.Bytes, 1, "B"), humanize.SIWithDigits(budget, 1, "B"))
}
