package sheet

import "testing"

func TestOnlyFormulasGetAnApostrophe(t *testing.T) {
	formulas := []string{"=1+1", "+A1", "-2+3", "@SUM(A1)", "  =1", "\u00a0=1", "\tx", "\rx", "\nx", "＝1", "-", "-inf"}
	for _, text := range formulas {
		if got := Text(text); got != "'"+text {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, text := range []string{"", " ", "a=1", "noisy-disk", "17", "-17", "+.5", " -1.5e-3", "'=1"} {
		if got := Text(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
