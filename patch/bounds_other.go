//go:build !amd64 || purego

package patch

func bounds(cylinders []cylinder, plants []Plant) (low, high [3]float32) {
	return boundsPlain(cylinders, plants)
}
