//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// peer is a library's time for a trial. The zero peer has not been timed.
type peer struct {
	name            string
	seconds, result float64
}

func (p peer) String() string { return p.name + " " + duration(p.seconds) }

func (p peer) orFaster(other peer) peer {
	if p.seconds == 0 || other.seconds < p.seconds {
		return other
	}
	return p
}

func fastestPeer(task string, arguments ...float64) peer {
	script := filepath.Join("bench", "peers", "peers.py")
	process := exec.Command(*python, append([]string{script, task}, words(arguments)...)...)
	process.Stderr = os.Stderr
	output, err := process.Output()
	check(err)
	var best peer
	for line := range strings.Lines(string(output)) {
		var p peer
		_, err := fmt.Sscan(line, &p.name, &p.seconds, &p.result)
		check(err)
		best = best.orFaster(p)
	}
	return best
}

func (j job) percolationPeer(trials int) peer {
	arguments := []float64{float64(j.d), j.volume, j.in - j.out, float64(trials)}
	return fastestPeer("percolation", append(arguments, j.lambdas...)...)
}
