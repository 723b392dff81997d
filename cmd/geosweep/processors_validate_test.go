//go:build validate && linux && amd64

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestValidateShardsFromArm64(t *testing.T) {
	if _, err := exec.LookPath("qemu-aarch64"); err != nil {
		t.Skip(err)
	}
	program := filepath.Join(t.TempDir(), "geosweep")
	build := exec.Command("go", "build", "-o", program, ".")
	build.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	checkTwoProcessors(t, "qemu-aarch64", program)
}
