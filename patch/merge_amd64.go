//go:build !purego

package patch

// place poses len(src) vertices. It needs only SSE2, which every amd64 CPU has.
//
//go:noescape
func place(dst []Vertex, src []ShapeVertex, o *pose)
