//go:build slurm && linux

package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// slurmConf takes the scratch folder, the user and two ports. Both daemons listen on loopback alone.
const slurmConf = `ClusterName=geosweep
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=%[2]s
SlurmdUser=%[2]s
SlurmctldPort=%[3]d
SlurmdPort=%[4]d
AuthInfo=socket=%[1]s/munge.socket
StateSaveLocation=%[1]s
SlurmdSpoolDir=%[1]s
SlurmctldPidFile=%[1]s/slurmctld.pid
SlurmdPidFile=%[1]s/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=10
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=4000
PartitionName=test Nodes=localhost Default=YES State=UP
`

func tool(t *testing.T, name string, args ...string) string {
	t.Helper()
	output, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v: %s", name, args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func freePort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close() //nolint:errcheck // nothing was accepted
	return listener.Addr().(*net.TCPAddr).Port
}

// daemon runs a program until the test ends, and shows its output if the test fails.
func daemon(t *testing.T, name string, args ...string) {
	t.Helper()
	var output strings.Builder
	command := exec.Command(name, args...)
	command.Stdout, command.Stderr = &output, &output
	command.WaitDelay = 5 * time.Second
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	if err := command.Start(); err != nil {
		t.Fatalf("%v: this test needs slurmctld, slurmd, slurm-client and munge", err)
	}
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM)
		_ = command.Wait()
		if t.Failed() {
			t.Logf("%s:\n%s", name, &output)
		}
	})
}

// startSlurm starts a cluster of one node, and points Slurm's tools at it.
func startSlurm(t *testing.T) {
	t.Helper()
	scratch := t.TempDir()
	in := func(name string) string { return filepath.Join(scratch, name) }
	me, err := user.Current()
	if err == nil { // munged wants a socket that all can reach
		err = os.Chmod(filepath.Dir(scratch), 0o755)
	}
	if err == nil {
		conf := fmt.Appendf(nil, slurmConf, scratch, me.Username, freePort(t), freePort(t))
		err = os.WriteFile(in("slurm.conf"), conf, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("SLURM_CONF", in("slurm.conf"))
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin")
	tool(t, "mungekey", "--create", "--keyfile", in("munge.key"))
	daemon(t, "munged", "--foreground", "--key-file", in("munge.key"), "--socket", in("munge.socket"),
		"--pid-file", in("munge.pid"), "--seed-file", in("munge.seed"))
	waitUntil(t, "munged", func() bool { return fileExists(in("munge.pid")) })
	daemon(t, "slurmctld", "-D")
	daemon(t, "slurmd", "-D", "-N", "localhost")
	waitUntil(t, "an idle node", func() bool { return answers("idle", "sinfo", "--noheader", "--format=%T") })
	t.Cleanup(func() {
		tool(t, "scancel", "--partition=test")
		waitForJobs(t)
	})
}

func answers(want, name string, args ...string) bool {
	time.Sleep(100 * time.Millisecond)
	output, err := exec.Command(name, args...).Output()
	return err == nil && strings.TrimSpace(string(output)) == want
}

func waitForJobs(t *testing.T) {
	t.Helper()
	waitUntil(t, "an empty queue", func() bool { return answers("", "squeue", "--noheader") })
}

func TestSlurm(t *testing.T) {
	startSlurm(t)
	dir := filepath.Join(t.TempDir(), "it's 100% $HOME")
	submit := func(shards, trials string) {
		geosweep(t, "submit", "testdata/curve.toml", "--out", dir, "--shards", shards, "--set", trials,
			"--", "--time=10", "-c", "1")
	}

	// Shards that could never finish meet a time limit, which is moved up once they have stored something.
	submit("2", "trials=1e8")
	waitUntil(t, "both shards", func() bool {
		files, _ := filepath.Glob(filepath.Join(dir, "journal", "*.journal"))
		return len(files) == 2
	})
	for _, job := range strings.Fields(tool(t, "squeue", "--noheader", "--states=running", "--format=%i")) {
		tool(t, "scontrol", "update", "JobId="+job, "EndTime=now+2seconds")
	}
	waitForJobs(t)
	logs, _ := filepath.Glob(filepath.Join(dir, "slurm", "shard-*.log"))
	if len(logs) != 2 || !strings.Contains(readFile(t, logs[0]), "stopped by a signal") {
		t.Fatalf("the logs %q do not show two shards that were stopped", logs)
	}
	most := 0
	for _, line := range strings.Split(strings.TrimSpace(summaryOf(t, dir)), "\n")[1:] {
		var trials int
		if _, err := fmt.Sscan(strings.Split(line, ",")[6], &trials); err != nil {
			t.Fatal(err)
		}
		most = max(most, trials)
	}

	// Submitting again, with another number of shards, finishes what is asked.
	trials := fmt.Sprint("trials=", most+1000)
	submit("7", trials)
	waitForJobs(t)
	if summaryOf(t, dir) != unbrokenSummary(t, "--set", trials) || most == 0 {
		t.Errorf("after %d trials before the time limit, the summary differs from that of one run", most)
	}

	// This cluster enforces no limit on memory, so only the job's variables tell a shard that it has too little.
	for _, memory := range []string{"--mem=30M", "--mem-per-cpu=15M"} {
		dir := t.TempDir()
		geosweep(t, "submit", "testdata/curve.toml", "--out", dir, "--shards", "1",
			"--set", "n=1e6", "--set", "trials=1",
			"--format=none", "--", "-c", "2", memory)
		waitForJobs(t)
		logs, _ := filepath.Glob(filepath.Join(dir, "slurm", "shard-*.log"))
		if len(logs) != 1 || !strings.Contains(readFile(t, logs[0]), "above the limit") {
			t.Errorf("with %s, the logs %q show no refusal", memory, logs)
		}
	}
}
