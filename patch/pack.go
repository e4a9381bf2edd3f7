package patch

import "slices"

const curveSide = 32

// curve gives each square of a grid its place along a Hilbert curve, on which neighbours stay near each other.
var curve = func() (places [curveSide][curveSide]uint16) {
	for place := range curveSide * curveSide {
		x, z := 0, 0
		for side, rest := 1, place; side < curveSide; side, rest = side*2, rest/4 {
			right := rest / 2 & 1
			far := (rest ^ right) & 1
			if far == 0 {
				if right == 1 {
					x, z = side-1-x, side-1-z
				}
				x, z = z, x
			}
			x, z = x+side*right, z+side*far
		}
		places[z][x] = uint16(place)
	}
	return places
}()

// Pack reorders plants so that neighbours come together, and cuts them into runs of at most limit vertices.
// A run ends only when the next plant does not fit. No shape may have more than limit vertices.
func Pack(shapes []Shape, plants []Plant, limit int) [][]Plant {
	if len(plants) == 0 {
		return nil
	}
	if vertices, _, _ := count(shapes, plants); vertices <= limit {
		return [][]Plant{plants}
	}
	sortAlongCurve(plants)
	var runs [][]Plant
	start, used := 0, 0
	for i := range plants {
		cost := len(shapes[plants[i].Shape].Vertices)
		if used+cost > limit {
			runs, start, used = append(runs, plants[start:i:i]), i, 0
		}
		used += cost
	}
	return append(runs, plants[start:])
}

func sortAlongCurve(plants []Plant) {
	x0, z0 := plants[0].Position[0], plants[0].Position[2]
	x1, z1 := x0, z0
	for i := range plants {
		p := &plants[i].Position
		x0, z0, x1, z1 = min(x0, p[0]), min(z0, p[2]), max(x1, p[0]), max(z1, p[2])
	}
	perMetre := (curveSide - 0.01) / max(x1-x0, z1-z0, 1e-3)
	places := make([]uint16, len(plants))
	var starts [curveSide*curveSide + 1]int
	for i := range plants {
		p := &plants[i].Position
		places[i] = curve[int((p[2]-z0)*perMetre)][int((p[0]-x0)*perMetre)]
		starts[places[i]+1]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	for i, p := range slices.Clone(plants) {
		plants[starts[places[i]]] = p
		starts[places[i]]++
	}
}
