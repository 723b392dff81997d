package harness

import (
	"math"
	"strings"
	"testing"
)

func TestSlurmsVariablesLimitTheMemory(t *testing.T) {
	const unlimited = math.MaxInt64
	for variables, mebibytes := range map[string]float64{
		"":                unlimited,
		"MEM_PER_NODE=0":  unlimited,
		"MEM_PER_NODE=96": 96,
		"MEM_PER_CPU=20":  20,
		"MEM_PER_CPU=20 CPUS_ON_NODE=4 CPUS_PER_TASK=3": 80,
		"MEM_PER_CPU=20 CPUS_PER_TASK=3":                60,
	} {
		for _, name := range []string{"MEM_PER_NODE", "MEM_PER_CPU", "CPUS_ON_NODE", "CPUS_PER_TASK"} {
			t.Setenv("SLURM_"+name, "")
		}
		want := min(MemoryLimit(), mebibytes*(1<<20))
		for entry := range strings.FieldsSeq(variables) {
			name, value, _ := strings.Cut(entry, "=")
			t.Setenv("SLURM_"+name, value)
		}
		if got := MemoryLimit(); got != want {
			t.Errorf("%q: %g bytes, want %g", variables, got, want)
		}
	}
}
