// Package experiments is the front door of the library: it does what the commands do.
//
//	config → plan → trials → journal → summary and thresholds → CSV and figures
//
// [Load] or [Parse] resolves a config into a [Sweep], with any estimators of the caller's own. [Sweep.Run] runs the
// trials that an output folder lacks, and [Sweep.Bounds] those that locate the thresholds. Both end in a [Report] of
// the whole folder. [Rebuild], [Status] and [Export] work from the folder alone, and never simulate.
// [Sweep.WriteSample] and [Detect] work on single graphs.
//
// The packages below this one hold the mathematics, and know nothing of sweeps. Those under internal join it to the
// harness and the plots.
package experiments
