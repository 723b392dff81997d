package point

import "fmt"

// Ignored names the settings that an experiment's values do not depend on. The zero value ignores none, so a trial
// is reused across settings only where its experiment asks for that.
type Ignored struct{ Effort, LocationNoise bool }

// IgnoreAll suits an experiment that looks only at the true sample.
var IgnoreAll = Ignored{Effort: true, LocationNoise: true}

// Without returns the point with the ignored settings at their defaults, so that they cannot reach any value.
func (p Resolved) Without(ignored Ignored) Resolved {
	if ignored.Effort {
		p.Effort = 1
	}
	if ignored.LocationNoise {
		p.LocationNoise = 0
	}
	return p
}

// SampleIdentity spells out all that the point's samples depend on, apart from λ and the trial.
func (p Resolved) SampleIdentity() string {
	return fmt.Sprintf("sampler=%d seed=%d d=%d n=%v %s %s",
		p.Model.SamplerRevision(), p.Seed, p.D, p.N, p.Boundary, p.ModelText())
}

// SettingsIdentity spells out the settings that are not ignored, each after a space.
func (p Resolved) SettingsIdentity(ignored Ignored) string {
	identity := ""
	if !ignored.Effort {
		identity += fmt.Sprint(" effort=", p.Effort)
	}
	if !ignored.LocationNoise {
		identity += fmt.Sprint(" location_noise=", p.LocationNoise)
	}
	return identity
}

// Signature spells out the model in all of space, which is what its thresholds depend on.
func (p Resolved) Signature() string {
	return fmt.Sprintf("[d=%d %s]", p.D, p.ModelText())
}
