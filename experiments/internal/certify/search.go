package certify

import (
	"context"
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/random"
)

// Batch is a sequence of trials, numbered from 0.
type Batch struct {
	Design
	// Stream names its randomness. Batches with different names are independent.
	Stream string
	Pilot  bool // its trials only guide the search
}

// Key returns the randomness of one of the batch's trials. It leaves out the model's functions, whose last digits may
// differ from processor to processor.
func (b Batch) Key(seed uint64, trial int) random.Key {
	return random.NewKey(seed).WithText(Version()).WithText(b.Stream).With(uint64(trial))
}

// Lab runs and stores the trials of one model. An error from it ends the search.
type Lab interface {
	// Run returns the outcomes of a batch's first trials. It runs those that are not stored.
	Run(ctx context.Context, b Batch, trials int) ([]Outcome, error)
	// RunShare runs only this shard's part of them.
	RunShare(ctx context.Context, b Batch, trials int) error
	// Begin records an attempt before its first trial, or finds its record, and returns its level. It declines a new
	// one that could not improve on a bound from earlier searches.
	Begin(b Batch, trials int) (level float64, accepted bool, err error)
	// End records how many trials an attempt took.
	End(b Batch, trials int) error
	// Forecast records the work, in seconds of one core, after which a first bound is expected.
	Forecast(seconds float64) error
}

// Options says how far a search goes, and how it is split.
type Options struct {
	// Stages is the number of stages. With 0 the search goes on until its lab ends it.
	Stages int
	// Shards is the number of processes that run the same search, or 0.
	Shards int
}

const (
	// DefaultStages take about 40 s of one core.
	DefaultStages = 4
	// firstWork is the counted work of a trial in the first stage's attempt, in seconds.
	firstWork = 0.7e-3
	// growth is the factor on the work from stage to stage. A search that is stopped at the worst moment has spent
	// growth²/(growth − 1) times the work of its last attempt, which is least at 2, and 4% more here.
	growth = 2.5
	// usualTrials is the number of trials in which an attempt at the aimed rate is certified.
	usualTrials = 2100
	// mostTrials ends an attempt whose rate is too near MaxBadRate to settle soon.
	mostTrials = 5000
	// leastRound is the fewest trials between two looks at an attempt. Looks after fixed numbers of trials make the
	// search the same for any number of workers.
	leastRound = 64
	// sharedBad is the number of bad pairs that shards allow for, since none sees the others' trials in time.
	sharedBad = 6
)

// search is the state of [Search].
type search struct {
	Options
	lab Lab
	aim *aim
	// best is the least intensity that this search has certified.
	best float64
	// pending is the attempts whose outcomes have not been looked at, oldest first.
	pending []pendingAttempt
}

type pendingAttempt struct {
	Attempt
	stage int
	shot  shot
}

// Search lowers the certified intensity stage by stage. A stage has a fixed work for each trial. Its pilots find the
// least intensity at which blocks of that work should pass, and then it makes one attempt there.
//
// Every choice follows from the outcomes so far. So a search that is run again takes the same steps, finds their
// trials stored, and goes on from where it stopped.
func Search(ctx context.Context, m Model, lab Lab, options Options) error {
	s := &search{Options: options, lab: lab, aim: newAim(m), best: math.Inf(1)}
	first := s.aim.firstStage()
	if err := lab.Forecast(workUpTo(first, first+1)); err != nil {
		return err
	}
	for stage := first; s.Stages == 0 || stage < s.Stages; stage++ {
		if err := s.runStage(ctx, stage); err != nil {
			return err
		}
		if !math.IsInf(s.best, 1) {
			continue
		}
		if err := lab.Forecast(workUpTo(first, stage+2)); err != nil {
			return err
		}
	}
	return nil
}

// trialWork returns the work of a trial in a stage's attempt.
func trialWork(stage int) float64 { return firstWork * math.Pow(growth, float64(stage)) }

// workUpTo returns the usual work of the stages from first to last.
func workUpTo(first, last int) float64 {
	const trials = usualTrials + pilotTrials*(nearBatches+1)/pilotRatio
	return trials * (trialWork(last+1) - trialWork(first)) / (growth - 1)
}

// DefaultWork returns the usual work of [DefaultStages], in seconds of one core.
func DefaultWork() float64 { return workUpTo(0, DefaultStages-1) }

func (s *search) runStage(ctx context.Context, stage int) error {
	shot, found, err := s.aim.take(ctx, s.lab, stage)
	if err != nil {
		return err
	}
	beaten := slices.ContainsFunc(s.pending, func(p pendingAttempt) bool { return p.Lambda <= shot.Lambda })
	if found && shot.Lambda < s.best && !beaten {
		if err := s.begin(ctx, stage, shot); err != nil {
			return err
		}
	}
	for len(s.pending) > 0 && s.pending[0].stage+s.lag(s.pending[0].stage) <= stage {
		if err := s.finish(ctx, s.pending[0]); err != nil {
			return err
		}
		s.pending = s.pending[1:]
	}
	return nil
}

// lag returns the number of stages after which an attempt's outcome is looked at. Shards need not run at one time or
// in one folder, so one that looks may have to run the whole attempt itself. It waits until that is less work than its
// share of the current one. The default stages are short, and give each shard a bound of its own.
func (s *search) lag(stage int) int {
	if s.Shards <= 1 || stage < DefaultStages {
		return 0
	}
	return 1 + int(math.Ceil(math.Log(float64(s.Shards))/math.Log(growth)))
}

func attemptBatch(d Design) Batch { return Batch{Design: d, Stream: "attempt " + d.String()} }

func (s *search) begin(ctx context.Context, stage int, shot shot) error {
	batch := attemptBatch(shot.Design)
	level, accepted, err := s.lab.Begin(batch, mostTrials)
	if err != nil || !accepted {
		return err
	}
	attempt := Attempt{Design: shot.Design, Level: level}
	s.pending = append(s.pending, pendingAttempt{Attempt: attempt, stage: stage, shot: shot})
	if s.lag(stage) == 0 {
		return nil
	}
	return s.lab.RunShare(ctx, batch, int(min(attempt.Judge(nil).trialsWith(sharedBad), mostTrials)))
}

// finish runs an attempt until it is certified or given up, and learns from it.
func (s *search) finish(ctx context.Context, p pendingAttempt) error {
	batch := attemptBatch(p.Design)
	verdict, trials := p.Judge(nil), 0
	for !verdict.Certified && !verdict.hopeless() && float64(trials)+max(verdict.trialsWith(0), 1) <= mostTrials {
		round := max(min(int(verdict.trialsWith(0)), trials/2), leastRound)
		trials = min(trials+round, mostTrials)
		outcomes, err := s.lab.Run(ctx, batch, trials)
		if err != nil {
			return err
		}
		verdict = p.Judge(outcomes)
	}
	if verdict.Certified {
		s.best = min(s.best, p.Lambda)
	}
	s.aim.learn(p.shot, verdict)
	return s.lab.End(batch, trials)
}
