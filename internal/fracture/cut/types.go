// Package cut breaks meshes into closed pieces, and finds where the pieces touch. It is pure geometry, and gives the
// same bits on every CPU. docs/fracture.md has the method.
package cut

import (
	"errors"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/mesh"
)

// Limits, past which Break refuses at once.
const (
	MaxLevels    = 3
	MaxPieces    = 2000      // at the last level
	MaxTriangles = 100_000   // in the parts that do not ride, and again in a template
	MaxRiders    = 1_000_000 // triangles in the parts that ride
)

// ErrNothingSolid is in Break's error when all of a thing is foliage, or cannot be closed.
var ErrNothingSolid = errors.New("nothing in it is solid")

// Pattern is how a substance comes apart.
type Pattern string

// The patterns.
const (
	Splinters Pattern = "splinters" // splits along its grain, and snaps across it with a jagged end
	Chunks    Pattern = "chunks"    // rough lumps
	Shards    Pattern = "shards"    // long, sharp and smooth
	Joints    Pattern = "joints"    // never cut: parts only where its shells meet
	Rides     Pattern = "rides"     // never cut, and has no volume: goes with the nearest piece
)

// Part is the triangles of one substance, or of one node. The parts of a thing share one frame.
type Part struct {
	Name      string
	Mesh      *mesh.Mesh
	Pattern   Pattern
	Family    int           // open surfaces of one family and pattern may close one another, and are then of the larger part
	Whole     bool          // never breaks: it is one piece at every level
	Hinged    bool          // it needs no contact to hold it
	Inside    mesh.Material // for new faces. Their UVs are in metres, with V along the grain
	Thickness float64       // given to one-sided sheets, behind their faces; 0 for a fiftieth of a sheet's width
}

// Options say how to break a thing.
type Options struct {
	// Pieces has a count for each level: first for the whole thing, then for each piece of the level above.
	Pieces []int
	Seed   uint64
	// Template, unless nil, makes the first level in place of the patterns and of Pieces[0].
	Template *Template
	Ground   bool // also find contacts with y = 0
}

// Template is a pre-broken box, of any size, that is fitted round each part.
type Template struct {
	Cells  []*mesh.Mesh // in one frame. Each shell of each is a cell, so one mesh may hold them all
	Scale  geom.Vec3    // along the part's longest, middle and shortest sides. 1 fits it exactly, and 0 stands for 1.05
	Offset geom.Vec3    // along the same sides, in metres
	Random bool         // turn it end over end, and slide it within the room that Scale leaves, by the seed
}

// Hull is a convex shape for a physics engine.
type Hull struct {
	Points    []geom.Vec3
	Triangles [][3]int // counter-clockwise from outside
}

// Piece is a part of a thing, in the thing's frame.
type Piece struct {
	Parent int        // in Result.Pieces; −1 at level 1
	Level  int        // from 1
	Part   int        // in Break's parts
	Mesh   *mesh.Mesh // closed. Its last part has the Inside material, if it has any new face
	Riders *mesh.Mesh // foliage and what could not be closed; may be nil
	Volume float64
	Center geom.Vec3
	Hulls  []Hull
}

// Contact is where two pieces of the last level touch.
type Contact struct {
	A, B   int       // in Result.Pieces, with A < B; or B is −1, for the ground
	Area   float64   // as seen along each crack's own normal, so roughness adds nothing
	At     geom.Vec3 // the middle of that area
	Normal geom.Vec3 // from A toward B, of length 1
}

// Note says what was done to a part, or what could not be.
type Note struct {
	Part    int    // in Break's parts; −1 for the whole thing
	Problem bool   // false: it was mended, and the artist need do nothing
	Text    string // with no capital or full stop, and without the part's name
}

// Result is a broken thing.
type Result struct {
	Pieces   []Piece // level by level. Every piece above the last level has a child
	Contacts []Contact
	Volume   float64
	Notes    []Note
}
