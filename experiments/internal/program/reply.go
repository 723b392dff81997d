package program

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/model"
)

// longestReply is the limit on a reply's bytes. It leaves room for fields of the program's own.
func longestReply(nodes int) int { return 1<<20 + 200*nodes }

type reply struct{ Labels, Confidence []number }

// withoutNonFinite replaces the words that Python writes for numbers which JSON lacks, so that they do no harm in a
// field of the program's own.
var withoutNonFinite = strings.NewReplacer("NaN", "null", "-Infinity", "null", "Infinity", "null")

// parseReply goes through a map, since a struct would also take "Confidence" for "confidence".
func parseReply(line []byte) (r reply, err error) {
	var fields map[string]json.RawMessage
	if err = json.Unmarshal(line, &fields); err != nil {
		err = json.Unmarshal([]byte(withoutNonFinite.Replace(string(line))), &fields)
	}
	if labels := fields["labels"]; labels != nil && err == nil {
		err = json.Unmarshal(labels, &r.Labels)
	}
	if confidence := fields["confidence"]; confidence != nil && err == nil {
		err = json.Unmarshal(confidence, &r.Confidence)
	}
	return r, err
}

// number refuses null, which a float64 would take for 0.
type number float64

func (n *number) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return fmt.Errorf("%s is not a number, or not a finite one", excerpt(text))
	}
	*n = number(x)
	return nil
}

// decodeReply returns the labels of a reply, whose entry k is for node order[k]. Without a confidence, each is 1/k.
func decodeReply(line []byte, order []int32, c model.Communities) (detect.Result, error) {
	if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) {
		return detect.Result{}, fmt.Errorf(`wrote %s in place of {"labels": [1, -1, …]}: %s`,
			excerpt(line), printAdvice)
	}
	r, err := parseReply(line)
	if err != nil {
		return detect.Result{}, fmt.Errorf("gave the malformed reply %s: %w", excerpt(line), err)
	}
	if len(r.Labels) == 0 {
		return detect.Result{}, fmt.Errorf(`gave the reply %s, which has no "labels"`, excerpt(line))
	}
	if err := r.check(len(order), c); err != nil {
		return detect.Result{}, err
	}
	result := detect.Result{Labels: make([]int8, len(order)), Confidence: make([]float64, len(order))}
	for k, node := range order {
		result.Labels[node] = int8(r.Labels[k])
		result.Confidence[node] = 1 / float64(c.Count())
		if len(r.Confidence) > 0 {
			result.Confidence[node] = float64(r.Confidence[k])
		}
	}
	return result, nil
}

func (r reply) check(nodes int, c model.Communities) error {
	if len(r.Labels) != nodes {
		return fmt.Errorf("gave %d labels for %d nodes", len(r.Labels), nodes)
	}
	if len(r.Confidence) > 0 && len(r.Confidence) != nodes {
		return fmt.Errorf("gave a confidence for %d of %d nodes", len(r.Confidence), nodes)
	}
	for _, label := range r.Labels {
		if label == 0 && c.Count() == 2 {
			return errors.New("gave the label 0: labels are 1 and -1, so use 2*label - 1, or guess at a tie")
		}
		if number(int8(label)) != label || !c.Has(int8(label)) {
			return fmt.Errorf("gave the label %g: labels are %s", label, c.LabelNames())
		}
	}
	for _, confidence := range r.Confidence {
		if confidence < 0 || confidence > 1 {
			return fmt.Errorf("gave the confidence %g: it is a probability, from 0 to 1", confidence)
		}
	}
	return nil
}

const printAdvice = "standard output is for replies alone, so print anything else to standard error"

// excerpt quotes the start of a program's output.
func excerpt(text []byte) string {
	const longest = 60
	text = bytes.TrimSpace(text)
	if len(text) > longest {
		return fmt.Sprintf("%#q…", text[:longest])
	}
	return fmt.Sprintf("%#q", text)
}
