package c_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/store/built"
)

// The flags of scatter_near.
const (
	colliding = 1
	hiddenToo = 2
)

func (p plant) thing() thing {
	scale, foot := float64(p.Scale), p.place.Origin
	want := thing{
		ID: p.ID, Layer: p.layer.Name, Kind: p.kind.Name, Pieces: string(p.kind.Pieces),
		Position: [3]float64{foot.X, foot.Y, foot.Z}, Rotation: p.Quaternion(), Scale: [3]float64{scale * float64(p.Stretch), scale, scale},
	}
	if p.name != built.FormatID(p.ID) {
		want.Label = p.name
	}
	for _, c := range p.kind.Colliders {
		if c.Stops(&p.Plant) {
			want.Colliders++
		}
	}
	return want
}

// away returns how far a point is from the plant's own box, which holds its mesh and colliders.
func (p plant) away(point geom.Vec3) float64 {
	box := geom.Box{Min: built.Vec(p.kind.Min), Max: built.Vec(p.kind.Max)}
	for _, c := range p.kind.Colliders {
		reach := geom.Vec3{X: c.Radius, Y: c.Height / 2, Z: c.Radius}
		box = geom.Box{Min: box.Min.Min(built.Vec(c.At).Sub(reach)), Max: box.Max.Max(built.Vec(c.At).Add(reach))}
	}
	along := func(axis geom.Vec3) float64 { return point.Sub(p.place.Origin).Dot(axis) / axis.Dot(axis) }
	return p.place.Point(geom.Vec3{X: along(p.place.X), Y: along(p.place.Y), Z: along(p.place.Z)}.Max(box.Min).Min(box.Max)).Sub(point).Len()
}

var roughly = cmp.Options{cmpopts.EquateApprox(0, 1e-6), cmpopts.EquateEmpty()}

func TestNearListsWhatBruteForceDoes(t *testing.T) {
	b, p, random := long(t), start(t), geom.Random(5)
	plants, listed, soft := plantsOf(b), 0, 0
	p.do("open", b.Dir)
	for i := range 100 {
		point, radius, flags := at(600*random.Float(), 6*random.Float(), 24*random.Float()), 8*random.Float(), i%2*colliding
		if i%4 < 2 { // on the border of two regions
			point.X = cornerX + b.Regions[1].Parts[0].Area[0] + 6*random.Float()
		}
		var want []thing
		slices.SortFunc(plants, func(a, b plant) int {
			return int(1e9 * (a.place.Origin.Sub(point).Len() - b.place.Origin.Sub(point).Len()))
		})
		for _, one := range plants {
			switch near, th := one.away(point) <= radius, one.thing(); {
			case near && (flags == 0 || th.Colliders > 0):
				want = append(want, th)
			case near && len(one.kind.Colliders) > 0:
				soft++
			}
		}
		p.do("stream", 0, 0)
		got := slices.DeleteFunc(p.do("near", point, radius, flags).Things, func(th thing) bool { return th.Layer == "" })
		if diff := cmp.Diff(want, got, roughly); diff != "" {
			t.Fatalf("within %g of %v: %s", radius, point, diff)
		}
		listed += len(got)
	}
	if listed < 200 || soft == 0 {
		t.Errorf("it listed %d plants, and passed over %d soft ones", listed, soft)
	}
}

func TestAnObjectIsNearAlongAllItsLength(t *testing.T) {
	b, p := long(t), start(t)
	wall := p.do("open", b.Dir).Things[0]
	place := b.Objects[0].Transform()
	finds := func(x, z float64, flags int) bool {
		point := place.Point(geom.Vec3{X: x, Y: 1, Z: z}).Add(b.Corner.Vec())
		return slices.ContainsFunc(p.do("near", point, 0.3, flags).Things, func(th thing) bool { return th.ID == wall.ID })
	}
	if !finds(3.1, 0, colliding) || finds(3.2, 0, 0) || finds(2, 0.5, 0) || wall.Position != [3]float64{cornerX + 20, 0, cornerZ + 12} {
		t.Errorf("%+v is not where it should be", wall)
	}
	if hidden := p.do("hide", p.do("find", wall.Kind).Things[0].ID, 1).Things; len(hidden) != 1 || finds(0, 0, 0) || !finds(0, 0, hiddenToo) {
		t.Errorf("hiding it gave %+v, and did not hide it", hidden)
	}
}

func TestFindTakesTheIDsOfTheCSV(t *testing.T) {
	p := start(t)
	for _, b := range []*built.Build{long(t), release()} {
		p.do("open", b.Dir)
		for i, want := range plantsOf(b) {
			if i%100 > 0 && want.thing().Label == "" {
				continue
			}
			if diff := cmp.Diff([]thing{want.thing()}, p.do("find", want.name).Things, roughly); diff != "" {
				t.Fatal(diff)
			}
		}
		if got := p.try("find", "0123456789abcdef"); got.Result != notFound || len(got.Things) > 0 {
			t.Errorf("%+v", got)
		}
	}
}

func TestHidingTakesOnePlantOutOfEverything(t *testing.T) {
	b, p, eye := seeingAll(t, long(t)), start(t), at(14, 2, 12)
	p.do("open", b.Dir)
	before, gate := p.all(eye), p.do("find", "gate").Things[0]
	instanced := func(a answer) (count int) {
		for _, batch := range a.Batches {
			count += len(batch.Instances) / 72
		}
		return count
	}
	gate.Hidden = true
	if diff := cmp.Diff([]thing{gate}, p.do("hide", gate.ID, 1).Things); diff != "" {
		t.Error(diff)
	}
	after := p.all(eye)
	sameMerged(t, mergedByC(after), mergedByGo(b, gate.ID))
	if fresh := slices.DeleteFunc(after.Patches, func(p drawnPatch) bool { return !p.Fresh }); len(fresh) != 1 || instanced(after) != instanced(before)-1 {
		t.Errorf("%d patches were merged again, and %d near meshes went", len(fresh), instanced(before)-instanced(after))
	}
	if near := p.do("near", eye, 1, 0).Things; slices.ContainsFunc(near, func(th thing) bool { return th.ID == gate.ID }) {
		t.Error("it is still near")
	}

	// Hiding outlasts streaming, works on what is not loaded, and can empty a patch.
	p.do("stream", 0, 0)
	hidden := []uint64{gate.ID}
	for _, one := range plantsOf(b) {
		if one.place.Origin.X > cornerX+540 {
			hidden = append(hidden, one.ID)
			p.do("hide", one.ID, 1)
		}
	}
	sameMerged(t, mergedByC(p.all(eye)), mergedByGo(b, hidden...))
	for _, id := range hidden {
		p.do("hide", id, 0)
	}
	sameMerged(t, mergedByC(p.all(eye)), mergedByC(before))
}

func TestHidingReachesTheFarForest(t *testing.T) {
	p, eye := start(t), at(200, 2, 12)
	p.do("open", long(t).Dir)
	gate := p.do("find", "gate").Things[0]
	gone := func() (feet [][3]float32) {
		for _, run := range p.all(eye).Runs {
			for _, far := range records[built.FarPlant](run.Plants) {
				if slices.Max(far.Radii[:]) <= 0 {
					feet = append(feet, far.Foot)
				}
			}
		}
		return feet
	}
	before, want := p.all(eye).Runs, [][3]float32{{14, 0, 12}}
	p.do("hide", gate.ID, 1)
	loaded := gone()
	p.do("stream", 0, 0)
	if again := gone(); !slices.Equal(loaded, want) || !slices.Equal(again, want) {
		t.Errorf("hidden are %v, and after streaming %v", loaded, again)
	}
	if p.do("hide", gate.ID, 0); !cmp.Equal(before, p.all(eye).Runs) {
		t.Error("showing it did not bring it back")
	}
}

func TestNearMayBeAskedAroundItsOwnAnswer(t *testing.T) {
	p := start(t)
	p.do("open", long(t).Dir)
	gate := built.Vec(p.do("find", "gate").Things[0].Position)
	if got, want := p.do("beside", gate, 60).Things, p.do("near", gate, 60, 0).Things; len(want) < 20 || !cmp.Equal(got, want) {
		t.Errorf("%d things, and %d around a copy of the place", len(got), len(want))
	}
}

func TestStackedObjectsHaveIDsOfTheirOwn(t *testing.T) {
	p := start(t)
	alone := p.do("open", long(t).Dir).Things[0].ID
	things := p.do("open", changed(t, long(t), func(m *built.Manifest, _ func(string, string, []byte) built.File) {
		m.Objects = slices.Repeat(m.Objects[:1], 3)
	}).Dir).Things
	if things[0].ID != alone || things[1].ID == alone || things[2].ID == alone || things[1].ID == things[2].ID {
		t.Errorf("one has the id %d, and three %+v", alone, things)
	}
}
