//go:build !purego

package poisson

// These need only SSE2, which every amd64 CPU has.

//go:noescape
func near(upper, lower *[2]places, at uint32, limit int32) uint32

// orShifted takes an even count of rows.
//
//go:noescape
func orShifted(low, high, masks []uint64, shift uint)
