// Package plots turns plain data into figures fit for a journal.
//
// A [Figure] is a grid of panels. A [Panel] is a chart of [Series] with marks and regions, optionally over a
// [Heat] map, or else the picture of a graph, a [Scene]. [Figure.Save] lays the figure out once and writes it as PNG,
// SVG or PDF; equal figures give equal bytes. A PDF embeds its fonts, and the text of an SVG can be edited.
//
// Type is 7 to 10 points at any size of figure, and is never read as markup. Write formulas in Unicode, such as "λ₁",
// "fᵢₙ − fₒᵤₜ" or "10⁻³". A legend stands under its panels. NaN stands for a missing value.
package plots
