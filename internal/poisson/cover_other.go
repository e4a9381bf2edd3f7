//go:build !amd64 || purego

package poisson

func orShifted(low, high, masks []uint64, shift uint) { orShiftedPlain(low, high, masks, shift) }
