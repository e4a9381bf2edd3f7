package geom

// Rect is the ground with X0 ≤ x < X1 and Z0 ≤ z < Z1.
type Rect struct{ X0, Z0, X1, Z1 float64 }

// Around returns the square that reaches r from a point.
func Around(x, z, r float64) Rect { return Rect{x, z, x, z}.Grow(r) }

// Empty reports whether r holds no ground.
func (r Rect) Empty() bool { return !(r.X0 < r.X1 && r.Z0 < r.Z1) }

// Contains reports whether the point is in r.
func (r Rect) Contains(x, z float64) bool { return r.X0 <= x && x < r.X1 && r.Z0 <= z && z < r.Z1 }

// Touches reports whether r and s meet, if only at an edge.
func (r Rect) Touches(s Rect) bool {
	return r.X0 <= s.X1 && s.X0 <= r.X1 && r.Z0 <= s.Z1 && s.Z0 <= r.Z1
}

// Grow moves every side outward by d.
func (r Rect) Grow(d float64) Rect {
	d = float64(d) // keeps a caller's product from fusing
	return Rect{r.X0 - d, r.Z0 - d, r.X1 + d, r.Z1 + d}
}

// Intersect returns the ground in both r and s.
func (r Rect) Intersect(s Rect) Rect {
	return Rect{max(r.X0, s.X0), max(r.Z0, s.Z0), min(r.X1, s.X1), min(r.Z1, s.Z1)}
}

// Union returns the smallest Rect around r and s. An empty one adds nothing.
func (r Rect) Union(s Rect) Rect {
	if r.Empty() {
		return s
	}
	if s.Empty() {
		return r
	}
	return Rect{min(r.X0, s.X0), min(r.Z0, s.Z0), max(r.X1, s.X1), max(r.Z1, s.Z1)}
}

// Box is a bounding box.
type Box struct{ Min, Max Vec3 }

// BoxOf returns the bounds of a mesh's positions, or the zero Box if there are none.
func BoxOf(positions [][3]float32) Box {
	if len(positions) == 0 {
		return Box{}
	}
	b := Box{From32(positions[0]), From32(positions[0])}
	for _, p := range positions {
		b.Min, b.Max = b.Min.Min(From32(p)), b.Max.Max(From32(p))
	}
	return b
}

// Ground returns the box as seen from above.
func (b Box) Ground() Rect { return Rect{b.Min.X, b.Min.Z, b.Max.X, b.Max.Z} }

// Grow moves every side out by d.
func (b Box) Grow(d float64) Box {
	d = float64(d) // keeps a caller's product from fusing
	return Box{b.Min.Sub(Vec3{d, d, d}), b.Max.Add(Vec3{d, d, d})}
}
