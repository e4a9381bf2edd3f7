//go:build !purego

package poisson

// orShifted takes an even count of rows. It needs only SSE2, which every amd64 CPU has.
//
//go:noescape
func orShifted(low, high, masks []uint64, shift uint)
