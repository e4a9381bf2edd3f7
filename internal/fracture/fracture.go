// Package fracture makes a mesh breakable: it has it cut, weighs the pieces, and gives their bonds a strength.
// It gives the same bits on every CPU.
package fracture

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/scatter/scatter/breakable"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/fracture/cut"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/mesh"
)

// Revision is part of the key of a build's pieces. Raise it when one input starts to give another file.
const Revision = 3

// Broken is a mesh in pieces.
type Broken struct {
	Model *breakable.Model
	// Cut has the pieces' meshes, and a contact for each of the model's bonds.
	Cut      *cut.Result
	Mended   []string  // what was done to the mesh, which the artist need do nothing about
	Warnings diag.List // what could not be
}

// maker is one call of Make.
type maker struct {
	Broken
	rules  *world.Breaking
	traits []traits // by part
	parts  []cut.Part
	rests  []breakable.Bond // where a thing that is not anchored stands on the ground
}

// Recipe is equal for rules that give the same pieces.
type Recipe struct {
	mesh, template *mesh.Mesh
	rules          string
}

// RecipeOf tells meshes apart by their addresses, which one level shares.
func RecipeOf(b *world.Breaking) Recipe {
	rules, _ := json.Marshal(b) // every number is finite
	return Recipe{b.Mesh.Mesh, b.Template.Mesh, string(rules)}
}

// Make breaks a mesh, all of whose triangles must have a substance. Its error is a diagnostic, or the context's.
func Make(ctx context.Context, b *world.Breaking) (*Broken, error) {
	m := &maker{rules: b}
	m.parts, m.traits = sortParts(b)
	var err error
	m.Cut, err = cut.Break(ctx, m.parts, cut.Options{Pieces: b.Pieces, Seed: uint64(b.Seed), Template: templateOf(b), Ground: true})
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, diag.Errorf(b.Pos, "the mesh cannot break: %v", err)
	}
	for _, note := range m.Cut.Notes {
		if note.Part >= 0 {
			note.Text = fmt.Sprintf("%q: %s", diag.Short(m.parts[note.Part].Name), note.Text)
		}
		if note.Problem {
			m.warnf("%s", note.Text)
		} else {
			m.Mended = append(m.Mended, note.Text)
		}
	}
	m.weigh()
	m.bond()
	m.strengthen()
	m.Cut.Contacts = nil
	for _, bond := range m.Model.Bonds {
		m.Cut.Contacts = append(m.Cut.Contacts, cut.Contact{A: bond.A, B: bond.B, Area: bond.Area, At: vec(bond.At), Normal: vec(bond.Normal)})
	}
	return &m.Broken, nil
}

func (m *maker) warnf(format string, args ...any) { m.Warnings.Warnf(m.rules.Pos, format, args...) }

func (m *maker) traitsOf(piece int) *traits { return &m.traits[m.Cut.Pieces[piece].Part] }

// weigh starts the model with its pieces.
func (m *maker) weigh() {
	b := m.rules
	m.Model = &breakable.Model{
		Version: 1, Bonds: []breakable.Bond{}, Hits: []breakable.Hit{}, Substances: map[string]breakable.Substance{},
		Timeout: breakable.Timeout{Seconds: b.Timeout, Variance: b.TimeoutVariance, Unseen: b.TimeoutUnseen, MaxVolume: b.TimeoutMaxVolume},
	}
	volumes := make([]float64, len(b.Masses))
	for id, p := range m.Cut.Pieces {
		if t := m.traitsOf(id); p.Level == 1 && t.mass >= 0 && t.substance.Density > 0 {
			volumes[t.mass] += p.Volume
		}
	}
	heavy := false
	for id, p := range m.Cut.Pieces {
		t := m.traitsOf(id)
		s, density := &t.substance, t.substance.Density
		if t.mass >= 0 && density > 0 {
			density = b.Masses[t.mass].Value / volumes[t.mass]
		}
		piece := breakable.Piece{
			Parent: p.Parent, Level: p.Level, Substance: s.Name, Volume: tidy(p.Volume), Mass: tidy(p.Volume * density), Center: array(p.Center),
			Hulls: [][][3]float32{}, Closed: len(filled(p.Mesh)),
		}
		for _, hull := range p.Hulls {
			corners := make([][3]float32, len(hull.Points))
			for i, point := range hull.Points {
				corners[i] = point.To32()
			}
			piece.Hulls = append(piece.Hulls, corners)
		}
		m.Model.Pieces, heavy = append(m.Model.Pieces, piece), heavy || density > 0
		m.Model.Substances[s.Name] = breakable.Substance{
			ParticleSize: s.ParticleSize, Impact: breakable.Look(s.Impact), Break: breakable.Look(s.Break), Despawn: breakable.Look(s.Despawn),
		}
	}
	if !heavy {
		m.warnf("every piece has a mass of 0 and so is ground, and nothing can break; give it a mass")
	}
}

// Counts returns how many pieces each level has.
func (b *Broken) Counts() []int {
	counts := make([]int, b.Cut.Pieces[len(b.Cut.Pieces)-1].Level)
	for _, p := range b.Cut.Pieces {
		counts[p.Level-1]++
	}
	return counts
}

// Mass is that of the whole thing.
func (b *Broken) Mass() (mass float64) {
	for _, p := range b.Model.Pieces {
		if p.Level == 1 {
			mass += p.Mass
		}
	}
	return tidy(mass)
}

// Vertices counts those of every piece of every level.
func (b *Broken) Vertices() (count int) {
	for _, p := range b.Cut.Pieces {
		if count += len(p.Mesh.Positions); p.Riders != nil {
			count += len(p.Riders.Positions)
		}
	}
	return count
}

// tidy keeps seven digits, so that the file is short and what is worked out from it is what we worked out.
func tidy(v float64) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 7, 64), 64)
	return v + 0 // never −0
}

func array(v geom.Vec3) [3]float64 { return [3]float64{tidy(v.X), tidy(v.Y), tidy(v.Z)} }

func vec(v [3]float64) geom.Vec3 { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]} }
