package plots

// Lengths on the page are in points. These give the other units, as in 85 * Millimetre.
const (
	Inch       = 72.0
	Millimetre = Inch / 25.4
)

// Figure is a titled grid of panels. Only Panels is required.
type Figure struct {
	Title    string
	Subtitle string // the setting: model, sizes, trials
	Note     string // a footnote: what the bands are, where the bounds come from
	Panels   []Panel
	Columns  int // panels in a row; 0 chooses
	// Groups take the first colours, drawn or not, so that they look the same in several figures.
	Groups []string
	// Width and Height are those of the page, in points; 0 chooses. A page too small for its text is an error.
	Width, Height float64
	// OmitRemarks leaves the [Figure.Remarks] off the page, for a caller that puts them in a caption.
	OmitRemarks bool
}

// Panel is one pair of axes. The panels of a figure have one legend, and a series keeps its colour in all.
type Panel struct {
	Title   string
	X, Y    Axis
	Series  []Series
	Marks   []Mark
	Regions []Region
	Heat    *Heat  // drawn under the series
	Scene   *Scene // drawn instead of everything else
	// OwnLegend sets a panel about other things apart, with its own legend and colours. A scene always has them.
	OwnLegend bool
	// Height is that of the frame, in points, unless the figure has a Height; 0 chooses.
	Height float64
}

// Axis describes one axis. Its zero value is a linear axis that fits the data.
type Axis struct {
	Label string
	// Log leaves out values that are not positive, and says so under the panel.
	// An axis with no positive value is drawn linear. A fitted y axis spans at most ten decades.
	Log bool
	// Min and Max fix the range when both are finite and Min < Max.
	Min, Max float64
	// FromZero makes a fitted linear range include 0.
	FromZero bool
	// Reach lists further values that a fitted range must include, such as the places of marks.
	Reach []float64
	// Ticks replaces the automatic ticks, for instance by names of categories.
	Ticks []Tick
}

// Tick is a labelled position on an axis.
type Tick struct {
	At    float64
	Label string
}

// Kind says how a series is drawn.
type Kind int

// The kinds of series.
const (
	Band      Kind = iota // a line with markers; the interval is a band
	ErrorBars             // a line with markers; the intervals are bars
	Points                // markers with error bars, and no line
	Reference             // a dashed line with no markers, for a formula or a bound
	Line                  // a solid line with no markers
)

// Series is one curve, joined in the order given. A NaN leaves a gap. A
// value that is infinite or beyond the axis is an arrow at the panel's edge.
// A position of +Inf, as opposed to a value, gets a tick of its own.
type Series struct {
	Label     string // empty keeps it out of the legend
	Kind      Kind
	X, Y      []float64
	Low, High []float64 // the interval of each Y; may be nil
	// Group ties series together: those of one group share a colour. It defaults
	// to Label, except that a Reference with no group is black or grey.
	Group string
	// Variant tells the series of a group apart: those of one variant share their dashes, and filled or open markers.
	Variant string
	// Horizontal says that X is the measured value, and Low and High its interval.
	Horizontal bool
}

// Add appends a point with its interval.
func (s *Series) Add(x, y, low, high float64) {
	s.X, s.Y = append(s.X, x), append(s.Y, y)
	s.Low, s.High = append(s.Low, low), append(s.High, high)
}

// Mark is a vertical line, labelled "Label = X" above the panel. It does not
// widen the axis, as [Axis.Reach] does: a mark outside it, infinite or not, is named under the panel.
type Mark struct {
	Label     string
	X         float64
	Low, High float64 // an interval, drawn as a bar above the panel when Low < High
	// IntervalLabel names the bar in the legend.
	IntervalLabel string
	// Text, if set, is the whole caption.
	Text string
	// Group, if set, gives the mark the colour of that group of series.
	Group string
}

// Region shades the part of the x axis between From and To, which may be infinite.
type Region struct {
	Label    string
	From, To float64
	Ink      Ink
}

// Heat is a map of values over a grid, with a colour bar.
type Heat struct {
	Label    string      // of the colour bar
	X, Y     []float64   // the cells' centres, ascending
	Values   [][]float64 // Values[j][i] lies at X[i], Y[j]; NaN leaves the cell white
	Min, Max float64     // fix the colour scale when Min < Max
}
