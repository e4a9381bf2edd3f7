package export

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/scatter/scatter/breakable"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/fracture"
	"github.com/scatter/scatter/internal/fracture/cut"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/mesh"
)

const piecesHeader = `#usda 1.0
(
    defaultPrim = "Pieces"
    kilogramsPerUnit = 1
    metersPerUnit = 1
    upAxis = "Y"
)

`

// piecesWriter writes a broken mesh's last level as rigid bodies, inside a scope for each chunk above them.
type piecesWriter struct {
	usdWriter
	*fracture.Broken
	encoded map[mesh.Material]mesh.Material // the same, with its texture's file
	bodies  map[int]string                  // paths, by piece
}

// WritePieces writes a broken mesh as USD with physics, and returns the files, the main one first.
func WritePieces(b *fracture.Broken, path string) ([]string, error) {
	out := newOutput(Options{Path: path})
	defer out.staged.Discard()
	out.path = path
	if err := writePieces(b, out, out.writeMain); err != nil {
		return nil, err
	}
	return out.files, out.staged.Commit()
}

// physicsOf writes a build's pieces as USD beside the export, if they were asked for, and returns the file's name.
func (s *scene) physicsOf(g *built.InGame) (string, error) {
	if g.Pieces == "" || !s.Pieces {
		return "", nil
	}
	name := strings.TrimSuffix(s.out.pieces[g.Pieces], ".glb") + ".usda"
	if s.out.hasSide(name) {
		return name, nil
	}
	glb, err := s.build.Read(g.Pieces)
	if err != nil {
		return "", err
	}
	broken, err := fracture.Read(glb, s.build.Meshes())
	if err != nil {
		return "", diag.Errorf(diag.Pos{File: s.build.Path(g.Pieces)}, "the pieces are damaged (%v); build again", err)
	}
	return name, writePieces(broken, s.out, func(fill func(io.Writer) error) error { return s.out.writeSide(name, fill) })
}

func writePieces(b *fracture.Broken, out *output, to func(func(io.Writer) error) error) error {
	materials, glb, err := b.Swatch(nil)
	if err != nil {
		return err
	}
	swatch, err := mesh.ReadGLB(glb)
	if err != nil {
		return err
	}
	u := &piecesWriter{usdWriter: usdWriter{out: out}, Broken: b, encoded: map[mesh.Material]mesh.Material{}, bodies: map[int]string{}}
	for i, material := range materials {
		u.encoded[material] = swatch.Parts[i].Material
	}
	return to(func(w io.Writer) error {
		u.w = w
		u.text(piecesHeader)
		u.open("Xform", "Pieces", `kind = "component"`)
		u.line("custom double scatter:step = %v", b.Model.Step)
		if err := u.writeChildren(breakable.None); err != nil {
			return err
		}
		u.open("Scope", "Bonds")
		for i := range b.Model.Bonds {
			u.writeJoint(i)
		}
		u.close()
		u.close()
		return u.flush()
	})
}

func (u *piecesWriter) writeChildren(parent int) error {
	pieces := u.Model.Pieces
	for id := range pieces {
		var err error
		if pieces[id].Parent != parent {
			continue
		}
		if name := fmt.Sprint("piece_", id); pieces[id].Level < pieces[len(pieces)-1].Level {
			u.open("Scope", name)
			err = u.writeChildren(id)
		} else {
			err = u.writeBody(name, id)
		}
		if u.close(); err != nil {
			return err
		}
	}
	return nil
}

// writeBody leaves its prim open. Every body's frame is the whole thing's.
func (u *piecesWriter) writeBody(name string, id int) error {
	p, shape := &u.Model.Pieces[id], &u.Cut.Pieces[id]
	u.open("Xform", name, `prepend apiSchemas = ["PhysicsRigidBodyAPI", "PhysicsMassAPI"]`)
	u.bodies[id] = u.here()
	u.line("custom string scatter:substance = %s", quoted(p.Substance))
	if p.Mass == 0 {
		u.line("bool physics:kinematicEnabled = 1")
	} else {
		u.line("float physics:mass = %v", p.Mass)
	}
	u.line("point3f physics:centerOfMass = (%v, %v, %v)", p.Center[0], p.Center[1], p.Center[2])
	for i, hull := range shape.Hulls {
		u.writeHull(fmt.Sprint("Hull_", i), hull)
	}
	return cmp.Or(u.writeShape("Solid", shape.Mesh), u.writeShape("Riders", shape.Riders))
}

func (u *piecesWriter) writeShape(name string, m *mesh.Mesh) error {
	if m == nil || m.Triangles() == 0 {
		return nil
	}
	own := *m
	own.Parts = slices.DeleteFunc(slices.Clone(m.Parts), func(p mesh.Part) bool { return len(p.Indices) == 0 })
	for i := range own.Parts {
		own.Parts[i].Material = u.encoded[own.Parts[i].Material]
	}
	u.open("Xform", name)
	defer u.close()
	return u.writeMesh(newCoat(&own), [3]float32{1, 1, 1})
}

func (u *piecesWriter) writeHull(name string, hull cut.Hull) {
	u.open("Mesh", name, "prepend apiSchemas = ["+meshPhysics+"]")
	u.line(`uniform token purpose = "guide"`)
	u.line(`uniform token physics:approximation = "convexHull"`)
	box, faces := geom.Box{Min: hull.Points[0], Max: hull.Points[0]}, mesh.Part{}
	for _, p := range hull.Points {
		box = geom.Box{Min: box.Min.Min(p), Max: box.Max.Max(p)}
	}
	for _, t := range hull.Triangles {
		faces.Indices = append(faces.Indices, uint32(t[0]), uint32(t[1]), uint32(t[2]))
	}
	u.list("float3[] extent", "", 2, func(i int) { u.vector(5, [2]geom.Vec3{box.Min, box.Max}[i]) })
	u.list("point3f[] points", "", len(hull.Points), func(i int) { u.vector(5, hull.Points[i]) })
	u.writeFaces(&mesh.Mesh{Parts: []mesh.Part{faces}})
	u.close()
}

// writeJoint turns the joint's X axis along the bond's normal. With no body0, a joint holds to the world.
func (u *piecesWriter) writeJoint(id int) {
	b, schema := &u.Model.Bonds[id], "PhysicsFixedJoint"
	if b.Hinge != nil {
		schema = "PhysicsRevoluteJoint"
	}
	u.open(schema, fmt.Sprint("bond_", id))
	if b.B != breakable.None {
		u.line("rel physics:body0 = <%s>", u.bodies[b.B])
	}
	u.line("rel physics:body1 = <%s>", u.bodies[b.A])
	turn := [4]float64{0, -b.Normal[2], b.Normal[1], 1 + b.Normal[0]}
	length := math.Sqrt(turn[1]*turn[1] + turn[2]*turn[2] + turn[3]*turn[3])
	if length < 1e-6 {
		turn, length = [4]float64{1: 1}, 1
	}
	for side := range 2 {
		u.line("point3f physics:localPos%d = (%v, %v, %v)", side, b.At[0], b.At[1], b.At[2])
		u.line("quatf physics:localRot%d = (%.7g, 0, %.7g, %.7g)", side, turn[3]/length, turn[1]/length, turn[2]/length)
	}
	u.line("float physics:breakForce = %.7g", b.Strength/u.Model.Step)
	u.line("custom double scatter:area = %v", b.Area)
	if b.Hinge != nil {
		u.line(`uniform token physics:axis = "X"`)
	}
	if b.Hinge != nil && b.Hinge.Limits != nil {
		u.line("float physics:lowerLimit = %v", b.Hinge.Limits[0])
		u.line("float physics:upperLimit = %v", b.Hinge.Limits[1])
	}
	u.close()
}
