package plots

import (
	"fmt"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/samber/lo"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/text/unicode/norm"
)

// typeface is a TrueType font that the program carries.
type typeface struct {
	family string
	file   []byte
	parsed func() *opentype.Font
}

func newTypeface(family string, file []byte) *typeface {
	parse := func() *opentype.Font { return lo.Must(opentype.Parse(file)) } // the file is part of the program
	return &typeface{family, file, sync.OnceValue(parse)}
}

var (
	// textTypeface has the widths of Arial and Helvetica, which journals ask for.
	textTypeface   = newTypeface("Liberation Sans", liberationsansregular.TTF)
	symbolTypeface = newTypeface("DejaVu Sans", dejavusans.TTF)
)

// scripts all come from the symbol typeface. The other has only some of them, and a mixture looks uneven.
const scripts = "₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵈⁱᵏⁿˢᵗᵛ"

// glyph is a character's typeface and advance, in ems.
type glyph struct {
	typeface *typeface // nil if neither has the character
	advance  float64
}

var glyphs sync.Map // rune to glyph

func glyphOf(r rune) glyph {
	if known, found := glyphs.Load(r); found {
		return known.(glyph)
	}
	g := textTypeface.glyph(r)
	if g.typeface == nil || strings.ContainsRune(scripts, r) {
		g = symbolTypeface.glyph(r)
	}
	glyphs.Store(r, g)
	return g
}

func (t *typeface) glyph(r rune) glyph {
	const (
		em          = 1 << 12 // in the units of fixed.Int26_6: fine enough for any size of type
		highestRune = 0xFFFF  // that the PDF library can embed
	)
	advance, found := t.atSize(em / 64).GlyphAdvance(r)
	if !found || r > highestRune {
		return glyph{}
	}
	return glyph{t, float64(advance) / em}
}

// atSize returns the typeface with an em of so many dots.
func (t *typeface) atSize(dots float64) font.Face {
	sized, _ := opentype.NewFace(t.parsed(), &opentype.FaceOptions{Size: dots, DPI: Inch}) // which never fails
	return sized
}

// drawable returns the text with only characters that a typeface has. Any other is spelled out as its code, which
// keeps different names distinct.
func drawable(text string) string {
	var b strings.Builder
	for _, r := range norm.NFC.String(text) {
		switch {
		case unicode.IsSpace(r):
			b.WriteByte(' ')
		case glyphOf(r).typeface == nil || unicode.IsControl(r):
			fmt.Fprintf(&b, "[%U]", r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// run is a stretch of text in one typeface.
type run struct {
	typeface *typeface
	text     string
	offset   float64 // in ems, from the start of the line
}

// runsOf splits drawable text where its typeface changes.
func runsOf(text string) []run {
	var runs []run
	offset := 0.0
	for _, r := range text {
		g := glyphOf(r)
		if len(runs) == 0 || runs[len(runs)-1].typeface != g.typeface {
			runs = append(runs, run{typeface: g.typeface, offset: offset})
		}
		runs[len(runs)-1].text += string(r)
		offset += g.advance
	}
	return runs
}
