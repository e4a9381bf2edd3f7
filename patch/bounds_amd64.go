//go:build !purego

package patch

import "golang.org/x/sys/cpu"

func bounds(cylinders []cylinder, plants []Plant) (low, high [3]float32) {
	var box [2][4]float32
	if !cpu.X86.HasAVX2 || !boundsAVX2(cylinders, plants, &box) {
		return boundsPlain(cylinders, plants)
	}
	return [3]float32(box[0][:]), [3]float32(box[1][:])
}

// boundsAVX2 takes at least one plant, each of a shape that cylinders has. It gives up if it meets a NaN.
//
//go:noescape
func boundsAVX2(cylinders []cylinder, plants []Plant, box *[2][4]float32) (ok bool)
