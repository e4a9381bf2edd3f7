//go:build !tune

package cards

func tune(_ string, v float64) float64 { return v }
