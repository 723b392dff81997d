package journal

import (
	"fmt"
	"hash/crc32"
	"math"
	"regexp"
	"runtime"
	"sync"
)

var processorInName = regexp.MustCompile(`\.(\w+_[0-9a-f]{8})\.journal$`)

// Processor names the arithmetic that wrote a file, such as "arm64_5e0c17aa". It is empty if the file's name does
// not tell.
func Processor(path string) string {
	if match := processorInName.FindStringSubmatch(path); match != nil {
		return match[1]
	}
	return ""
}

// thisProcessor is the architecture and a checksum of some results that depend on the processor and the compiler:
// of elementary functions, and of a sum of products, which may be fused.
var thisProcessor = sync.OnceValue(func() string {
	const probes = 200 // one in ten shows the commonest difference, in Exp
	var results []byte
	for i := range probes {
		x := float64(i+1) / 17
		results = appendFloats(results, []float64{math.Exp(-x), math.Log(x), math.Sin(x), x*x - x})
	}
	return fmt.Sprintf("%s_%08x", runtime.GOARCH, crc32.Checksum(results, castagnoli))
})

// fileName ends a stem with the processor, if it is known, and the extension.
func fileName(stem, processor string) string {
	if processor == "" {
		return stem + extension
	}
	return stem + "." + processor + extension
}
