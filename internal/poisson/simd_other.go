//go:build !amd64 || purego

package poisson

func orShifted(low, high, masks []uint64, shift uint) { orShiftedPlain(low, high, masks, shift) }

func near(upper, lower *[2]places, at uint32, limit int32) uint32 {
	return nearPlain(upper, lower, at, limit)
}
