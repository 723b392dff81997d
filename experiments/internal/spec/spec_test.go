package spec

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

var catalog = &Catalog{
	Shapes: []Entry{
		{Name: "zero"},
		{Name: "disk", Keys: []config.Key{{Name: "p", Default: "1"}, {Name: "radius"}}},
		{Name: "formula", Keys: []config.Key{{Name: "f", Kind: config.Formula}, {Name: "radius", Optional: true}}},
		{Name: "constant", Keys: []config.Key{{Name: "p"}}, UsesN: true},
	},
	Measures: []Entry{{Name: "count"}, {Name: "probe", Keys: []config.Key{
		{Name: "at", Kind: config.List, Default: "[2*lambda0, 1]"}, {Name: "g", Kind: config.Function, Optional: true},
	}}},
	Estimators:      []string{"first", "second"},
	DefaultMeasures: []string{"count"},
	Intensity: func(name string, p Parameters) (float64, error) {
		if name == ExactRecovery {
			return p.N / p.In.Numbers["p"], nil
		}
		return 1 / p.In.Numbers["p"], nil
	},
}

const base = `trials = 5
[sweep]
lambda = 1
d = 2
n = 100
[[connection]]
name = "a"
f_in = { shape = "disk", p = 0.5, radius = 1 }
f_out = { shape = "zero" }
`

func edit(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(base) }

func try(text string, options Options) (*Config, error) {
	return Resolve(config.Source{Name: "test", File: "test.toml", Text: []byte(text)}, catalog, options)
}

func load(t testing.TB, text string, set ...string) *Config {
	t.Helper()
	c, err := try(text, Options{Need: config.NeedAll, Set: set})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAxes(t *testing.T) {
	for text, want := range map[string]string{
		`{ from = 0.5, to = 1.7, step = 0.1 }`:                  "[0.5 0.6 0.7 0.8 0.9 1 1.1 1.2 1.3 1.4 1.5 1.6 1.7]",
		`{ from = 0.3, to = 0, step = -0.1 }`:                   "[0 0.1 0.2 0.3]",
		`{ from = 1, to = 2, step = 0.4 }`:                      "[1 1.4 1.8]",
		`{ from = 0.1, to = 100, count = 4, scale = "log" }`:    "[0.1 1 10 100]",
		`{ from = "0.5*lambda0", to = "2*lambda0", count = 4 }`: "[1 2 3 4]",
		`[2, 2.0, "1 + 1"]`:                                     "[2]",
		`[1.4362, 1.4361]`:                                      "[1.4361 1.4362]",
		`[9, { from = 1, to = 2, count = 2 }, "3*0.1", -0.0]`:   "[0 0.3 1 2 9]",
		`"n^(1/d)"`: "[10]",
	} {
		if got := fmt.Sprint(load(t, edit("lambda = 1", "lambda = "+text)).Points[0].Lambdas); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestExpressionsSeeWhatIsFixedBeforeThem(t *testing.T) {
	c := load(t, `trials = "n > 100 ? 1e4 : 20"
		measure = "probe"
		probe.g = { shape = "formula", f = "-a*r^2 + d" }
		[sweep]
		lambda = "lambda0"
		d = [3, 1]
		n = 5
		[[connection]]
		n = "16^d"
		params = { a = "-z", z = [0.8] }
		f_in = { shape = "disk", p = "1 + a", radius = "log2(n)" }
		f_out = { shape = "zero" }`)
	var got []string
	for _, p := range c.Points {
		got = append(got, fmt.Sprintln(p, p.In, p.UsesN, p.Lambdas, p.Trials, p.Settings))
	}
	want := []string{
		`connection "connection-1" (d = 1, n = 16, torus, a = -0.8, z = 0.8) disk(p=0.2 radius=4) ` +
			`true [5] 20 map[probe:at=[10 1] g=formula((((-(-0.8)) * (r ^ 2)) + 1) refined)]` + "\n",
		`connection "connection-1" (d = 3, n = 4096, torus, a = -0.8, z = 0.8) disk(p=0.2 radius=12) ` +
			`true [5] 10000 map[probe:at=[10 1] g=formula((((-(-0.8)) * (r ^ 2)) + 3) refined)]` + "\n",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTOMLSpellsOutTheDefaults(t *testing.T) {
	want := load(t, edit("p = 0.5, ", ""), "measure=probe")
	lines := []string{
		"seed = 1", "effort = 1", "precision = 0", `estimators = ["first"]`, "estimator_thresholds = false",
		`boundary = "torus"`, " p = 1", `at = ["2*lambda0", 1]`,
	}
	for _, line := range lines {
		if !strings.Contains(string(want.TOML), line+"\n") {
			t.Errorf("%s is not in\n%s", line, want.TOML)
		}
	}
	changed := *catalog
	changed.Estimators = []string{"second", "first"}
	source := config.Source{Name: "test", File: "test.toml", Text: want.TOML}
	got, err := Resolve(source, &changed, Options{Need: config.NeedAll})
	if err != nil || !reflect.DeepEqual(got, want) || got.ExplicitEstimators {
		t.Errorf("under other defaults it gives %+v, %v", got, err)
	}
	if !load(t, string(want.TOML), "estimators=second").ExplicitEstimators {
		t.Error("naming estimators does not ask for their thresholds")
	}
	if load(t, base, "estimator_thresholds=false", "estimators=second").ExplicitEstimators {
		t.Error("estimator_thresholds is not heeded")
	}
}

func TestHasLambdaDoesNotDependOnWhatIsNeeded(t *testing.T) {
	without := edit("lambda = 1", "")
	for text, want := range map[string]bool{base: true, without: false, without + "lambda = 9": true} {
		if c, err := try(text, Options{}); err != nil || c.HasLambda != want {
			t.Errorf("%s\ngives %+v, %v", text, c, err)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, c := range [][3]string{
		{"trials", "trails", `unknown key "trails": did you mean "trials"?`},
		{"lambda = 1", "lambda = 1\nLambda = 2",
			`[sweep]: unknown key "Lambda": letter case matters, so write "lambda"`},
		{"[sweep]", "[Sweep]", `write "sweep"`},
		{"shape = \"zero", "Shape = \"zero", `write "shape"`},
		{`"disk"`, `"disc"`,
			`connection "a" (d = 2, n = 100, torus): f_in: unknown shape "disc": did you mean "disk"?`},
		{"radius", "raduis", `did you mean "radius"?`},
		{", radius = 1", "", "radius: it is missing"},
		{"trials = 5", "trials = 5\nestimators = ['secnod']", `did you mean "second"?`},
		{"trials = 5", "trials = 5\nmeasure = []", "measure: the list is empty"},
		{"trials = 5", "trials = 5\nprobe.att = 1", `[probe]: unknown key "att": did you mean "at"?`},
		{"trials = 5", "trials = 2.5", "trials: 2.5 is not a whole number"},
		{"trials = 5", "", "trials is missing"},
		{"trials = 5", "trials = 5\nseed = -1", "seed: -1 is not a whole number"},
		{"trials = 5", "trials = 5\nprecision = 2", "precision: 2 is not"},
		{"trials = 5", "trials = 5\neffort = 0", "effort: 0 is not"},
		{"d = 2", "d = 2\nseed = 3", `"seed" belongs at the top`},
		{"trials = 5", "trials = 5\nd = 3", `"d" belongs under [sweep]`},
		{"d = 2", "d = 500", "d: 500 is not a whole number from 1 to the limit of 12"},
		{"d = 2", "d = 2\nboundary = 'Box'", `write "box"`},
		{"n = 100", "n = 0", "n: 0 is not a volume"},
		{"n = 100", "n = 'lambda'", "lambda is not fixed here"},
		{"n = 100", "n = 1,5", "line 5"},
		{"lambda = 1", "lambda = nan", `connection "a" (d = 2, n = 100, torus): lambda: NaN is not a finite number`},
		{"lambda = 1", "lambda = '1/0'", `"1/0" is not a finite number`},
		{"lambda = 1", "lambda = '4 // 2'", "divide with /"},
		{"lambda = 1", "lambda = 'sqr(2)'", `did you mean "sqrt"?`},
		{"lambda = 1", "lambda = " + strings.Repeat("[", 600), "line 3: brackets and dotted keys nest above the limit"},
		{"lambda = 1", "lambda = '" + strings.Repeat("(0<", 40) + "1" + strings.Repeat("<2)", 40) + "'",
			"limit of 20000 characters"},
		{"lambda = 1", "lambda = '3*Lambda_0'", `did you mean "lambda0"?`},
		{"lambda = 1", "lambda = 'x'", `unknown variable "x": the choices are d, exact_recovery, lambda0, n, pi`},
		{"trials = 5", "trials = 5\nestimator_thresholds = 1", "expected true or false"},
		{"lambda = 1", "lambda = -1", "-1 is negative"},
		{"lambda = 1", "lambda = { from = 1, to = 2, step = 0 }", "step = 0 never leads"},
		{"lambda = 1", "lambda = { from = 1, to = 2, stpe = 1 }", `did you mean "step"?`},
		{"lambda = 1", "lambda = { from = 0, to = 1, step = 1e-12 }", "1e+12 values, above the limit of 100000"},
		{"lambda = 1", "lambda = { from = 0, to = 1, count = 1e12 }", "limit of 100000"},
		{"lambda = 1", "lambda = { from = 0, to = 1, count = 3, scale = 'log' }", "above 0"},
		{"d = 2\nn = 100", "d = [1, 2]\nn = { from = 1, to = 3e4, step = 1 }", "limit of 50000 combinations"},
		{"p = 0.5", "p = [0.5, 0.6]", "to sweep it, write params"},
		{`name = "a"`, "params = { b = 1 }", `"b" is not used`},
		{`name = "a"`, "params = { n = 1 }", `"n" is a built-in name`},
		{`name = "a"`, "params = { b = 'c', c = 'b' }", "b, c are defined in a circle"},
		{`name = "a"`, `name = "=1+1"`, "a spreadsheet would run it"},
		{`name = "a"`, `name = "a\nb"`, "control character"},
		{"[[connection]]", "[[connection]]\nname = 'a'\nf_in.shape = 'zero'\nf_out.shape = 'zero'\n[[connection]]",
			`two connections are named "a"`},
		{`f_out = { shape = "zero" }`, "", "f_out is missing"},
	} {
		_, err := try(edit(c[0], c[1]), Options{Need: config.NeedAll})
		_, bad := errors.AsType[harness.InputError](err)
		if !bad || !strings.Contains(err.Error(), c[2]) || !strings.HasPrefix(err.Error(), "test.toml: ") {
			t.Errorf("%s\n got %v\nwant %s", c[1], err, c[2])
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	want := load(t, base)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(base)
	for name, text := range map[string]string{
		"BOM and CRLF":      "\ufeff" + edit("\n", "\r\n"),
		"CR":                edit("\n", "\r"),
		"no-break spaces":   edit(" ", "\u00a0"),
		"UTF-16":            utf16,
		"a Latin-1 comment": "# caf\xe9\n" + base,
		"its own output":    string(want.TOML),
	} {
		if got := load(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOverrides(t *testing.T) {
	two := edit("lambda = 1", "lambda = { from = 1, to = 2, step = 1 }") + `[[connection]]
		name = "b.c"
		n = 7
		params.k = 3
		f_in = { shape = "disk", radius = "k" }
		f_out.shape = "zero"`
	for set, want := range map[string]string{
		"trials=1e4":                  "100 [1 2] 10000 p=0.5 radius=1; 7 [1 2] 10000 p=1 radius=3",
		"n=9":                         "9 [1 2] 5 p=0.5 radius=1; 9 [1 2] 5 p=1 radius=3",
		"sweep.lambda=[max(d, 1), 4]": "100 [2 4] 5 p=0.5 radius=1; 7 [2 4] 5 p=1 radius=3",
		"lambda.count=3":              "100 [1 1.5 2] 5 p=0.5 radius=1; 7 [1 1.5 2] 5 p=1 radius=3",
		"k=4":                         "100 [1 2] 5 p=0.5 radius=1; 7 [1 2] 5 p=1 radius=4",
		"f_in.p=1/d^2":                "100 [1 2] 5 p=0.25 radius=1; 7 [1 2] 5 p=0.25 radius=3",
		"connection.b.c.lambda=5,6":   "100 [1 2] 5 p=0.5 radius=1; 7 [5 6] 5 p=1 radius=3",
	} {
		c := load(t, two, set)
		var got []string
		for _, p := range c.Points {
			got = append(got, fmt.Sprint(p.N, p.Lambdas, p.Trials, p.In.Values))
		}
		if strings.Join(got, "; ") != want || !reflect.DeepEqual(load(t, string(c.TOML)), c) {
			t.Errorf("%s: got %s, want %s, also from\n%s", set, got, want, c.TOML)
		}
	}
	for set, want := range map[string]string{
		"lamda=1":          `did you mean "lambda"?`,
		"trials":           "expected key=value",
		"connection.x.n=1": "unknown connection",
	} {
		if _, err := try(two, Options{Set: []string{set}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", set, err, want)
		}
	}
}

func TestCommandsNeedOnlyTheirKeys(t *testing.T) {
	bare := edit("trials = 5", "", "lambda = 1", "", "n = 100", "")
	if c, err := try(bare, Options{}); err != nil || c.Points[0].N != 0 || c.Points[0].UsesN || c.ExplicitEstimators {
		t.Errorf("got %+v, %v", c, err)
	}
	for _, set := range []string{"f_in.p=1/n", "f_in={shape='constant', p=0.1}"} {
		_, err := try(bare, Options{Set: []string{set}})
		if err == nil || !strings.Contains(err.Error(), "n is missing") {
			t.Errorf("%s: got %v", set, err)
		}
	}
	_, err := load(t, base, "n=4,5", "lambda=1,2").Single()
	if err == nil || !strings.HasSuffix(err.Error(), "--set n=4 --set lambda=1") {
		t.Errorf("several points gave %v", err)
	}
}

func TestPresetsMayBeInFolders(t *testing.T) {
	presets := fstest.MapFS{"paper/flow.toml": {Data: []byte("# Flow\r\n")}, "embed.go": {}}
	source, err := config.Open("paper/flow", presets)
	if err != nil || source.Name != "paper/flow" || source.Description() != "Flow" {
		t.Errorf("got %+v, %v", source, err)
	}
	_, err = config.Open("paper/flwo", presets)
	if err == nil || !strings.Contains(err.Error(), `did you mean "paper/flow"?`) {
		t.Errorf("got %v", err)
	}
}

// Whatever resolves must resolve to the same from the text that it leaves for a batch job.
func FuzzResolve(f *testing.F) {
	f.Add(base, "lambda={from=1,to='2*lambda0',count=3}")
	f.Add(edit("p = 0.5", "p = 'b'")+"params = { b = [0.1, 0.2] }", "f_out={shape='formula',f='r<1?b:min(r,2)'}")
	f.Fuzz(func(t *testing.T, text, set string) {
		if c, err := try(text, Options{Need: config.NeedAll, Set: []string{set}}); err == nil {
			if again := load(t, string(c.TOML)); !reflect.DeepEqual(again.Points, c.Points) {
				t.Errorf("%s\nresolves to other points", c.TOML)
			}
		}
	})
}
