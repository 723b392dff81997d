package harness

import (
	"encoding/json"
	"fmt"
	"math"
)

// Param is the value of an axis that has a column of its own.
type Param struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"` // finite, or +Inf, which is stored as null
}

// Text returns the value as a config gives it.
func (p Param) Text() string {
	if math.IsInf(p.Value, 1) {
		return "inf"
	}
	return fmt.Sprint(p.Value)
}

// plainParam is a Param without its methods for JSON.
type plainParam Param

// MarshalJSON implements [json.Marshaler].
func (p Param) MarshalJSON() ([]byte, error) {
	if math.IsInf(p.Value, 1) {
		return json.Marshal(map[string]*string{"name": &p.Name, "value": nil})
	}
	return json.Marshal(plainParam(p))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (p *Param) UnmarshalJSON(data []byte) error {
	p.Value = math.Inf(1) // which null leaves as it is
	return json.Unmarshal(data, (*plainParam)(p))
}
