// Package patch packs plants into patches, merges a patch into the buffers of one draw call,
// and reads and writes the .patch files of a build. docs/patch-format.md specifies the files.
//
// Plant, Vertex and ShapeVertex have the same layout in memory as in a file.
package patch

import "math"

// Origin says who placed a plant.
type Origin uint8

// The origins.
const (
	Auto   Origin = iota // grown by a sampler
	Manual               // placed by hand
	Row                  // laid by a row or a room
)

// String gives the origin as the CSV export spells it.
func (o Origin) String() string {
	switch o {
	case Auto:
		return "auto"
	case Manual:
		return "manual"
	}
	return "row"
}

// Plant is one placed mesh: scaled by (Scale×Stretch, Scale, Scale), rotated, then moved to Position.
type Plant struct {
	ID       uint64     // stays with the plant from build to build
	Position [3]float32 // metres from its file's Offset
	Yaw      float32    // degrees; already part of Rotation
	Scale    float32
	Stretch  float32
	Rotation [4]int16 // a quaternion (x, y, z, w) times 32767
	Color    [3]uint8 // the ground's sRGB colour at the foot, shadow included
	Shade    uint8    // 0 in full sun to 255 in full shadow
	Shape    uint16   // in its file's Shapes
	Origin   Origin
	Seed     uint8 // staggers the plant's fades
}

// Quaternion returns the plant's whole rotation as (x, y, z, w), of length 1.
func (p *Plant) Quaternion() [4]float64 {
	x, y, z, w := int64(p.Rotation[0]), int64(p.Rotation[1]), int64(p.Rotation[2]), int64(p.Rotation[3])
	length := math.Sqrt(float64(x*x + y*y + z*z + w*w))
	return [4]float64{float64(x) / length, float64(y) / length, float64(z) / length, float64(w) / length}
}

// Shape is a low mesh, with UVs in its layer's atlas.
type Shape struct {
	Name         string // the species
	Vertices     []ShapeVertex
	Indices      []uint16
	SolidIndices int // the first this many Indices need no alpha test
}

// ShapeVertex is a vertex of a Shape.
type ShapeVertex struct {
	Position [3]float32
	Normal   [3]int8 // times 127
	_        uint8
	UV       [2]uint16 // times 65535
	Tint     [4]uint8  // the mesh's own linear vertex colour; white if it has none
}

// Vertex is a vertex of a merged patch.
type Vertex struct {
	Position [3]float32 // metres from its file's Offset
	Normal   [3]int8
	Seed     uint8
	UV       [2]uint16
	Tint     [4]uint8
	Color    [3]uint8
	Shade    uint8
	Foot     [3]float32 // its plant's Position, so that a shader can fade each plant alone
}

// Buffers are one draw call.
type Buffers struct {
	Vertices     []Vertex
	Indices      []uint16 // three a triangle
	SolidIndices int      // the first this many Indices need no alpha test
}

// Patch is whole plants of one cell that stand near each other.
type Patch struct {
	CellX, CellZ int
	Number       int // among its cell's patches
	Plants       []Plant
}

// Header is what a file's patches share.
type Header struct {
	// Offset is added to every position in the file. It keeps 32-bit positions exact far from the level's corner.
	Offset [3]float64
	// Shapes has one entry for each kind of plant in the layer. Those that the file does not use are empty.
	Shapes []Shape
	// Labels holds the ids that a designer gave to manual plants, by Plant.ID.
	Labels map[uint64]string
	// Merged says whether the file stores each patch's Buffers.
	Merged bool
}

// Info describes a patch in a file's index.
type Info struct {
	CellX, CellZ int32
	Number       uint32
	Plants       uint32
	Vertices     uint32
	Indices      uint32
	SolidIndices uint32
	Min, Max     [3]float32 // bounds on the merged vertices, from the file's Offset
}
