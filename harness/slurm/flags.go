package slurm

import (
	"os"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/harness"
)

// refusedFlag is a flag of sbatch that would keep the shards or their report from being queued.
type refusedFlag struct{ long, short, reason string }

var refusedFlags = []refusedFlag{
	{"array", "a", "use --shards, and --max-running to limit the jobs at a time"},
	{"quiet", "Q", "it hides the id of the shards' job, which the report must follow"},
	{"wait", "W", "the report could not be queued until the shards had ended; follow them with `geosweep status`"},
	{"wrap", "", "the jobs have their own scripts"},
	{"test-only", "", "it queues nothing; see the scripts with --dry-run"},
	{"help", "h", "it queues nothing"},
	{"usage", "", "it queues nothing"},
	{"version", "V", "it queues nothing"},
}

// switches are sbatch's other short flags that take no value, so that more flags may follow in one word, as in -vQ.
const switches = "HOsv"

// matches reads a word as sbatch does, which takes the start of a long name for the whole.
func (f refusedFlag) matches(word string) bool {
	if long, isLong := strings.CutPrefix(word, "--"); isLong {
		name, _, _ := strings.Cut(long, "=")
		return name != "" && strings.HasPrefix(f.long, name)
	}
	letters, isShort := strings.CutPrefix(word, "-")
	return isShort && f.short != "" && strings.HasPrefix(strings.TrimLeft(letters, switches), f.short)
}

func checkFlags(words []string) error {
	valueMayFollow := false
	for _, word := range words {
		for _, flag := range refusedFlags {
			if flag.matches(word) {
				return harness.BadInput("--%s is not for sbatch here: %s", flag.long, flag.reason)
			}
		}
		isFlag := strings.HasPrefix(word, "-")
		if word == "--" || !isFlag && !valueMayFollow {
			return harness.BadInput("%q is not a flag for sbatch: write each flag as in --time=2:00:00", word)
		}
		valueMayFollow = isFlag && !strings.Contains(word, "=")
	}
	return nil
}

// droppedVariables are kept from sbatch. The first two act as refused flags. The others describe the job in which
// geosweep may be running now, and the new jobs would take them for their own.
var droppedVariables = []string{
	"SBATCH_ARRAY_INX", "SBATCH_WAIT",
	"SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU", "SLURM_CPUS_PER_TASK",
}

func environment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(droppedVariables, name)
	})
}
