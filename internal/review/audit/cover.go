package audit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/review/arena"
	"github.com/scatter/scatter/internal/review/raycast"
)

const (
	waistHeight = 1.0
	mostPosts   = 400 // of one flag or route
	postSpacing = 4   // metres along a route
	// leastUnseen is the share of the shots that get through that may come from unseen places with no warning.
	leastUnseen = 0.01
)

// shooterRanges are how far away shooters are tried, each give or take a quarter.
var shooterRanges = [...]float64{10, 20, 40, 80, 150}

// exposure counts lines of fire by what they meet.
type exposure struct{ covered, concealed, open int }

// unseen returns the share of the shots that get through whose shooters are hidden.
func (e exposure) unseen() float64 { return float64(e.concealed) / float64(max(1, e.concealed+e.open)) }

// post is a place where a player is tried.
type post struct {
	at   point
	size float64 // the radius of the ground that it stands for
	exposure
	ambushes []ambush
}

// ambush is a hidden shooter, and what hides the line of the shot.
type ambush struct {
	from   point
	things []int32
}

func (sc *scene) coverZones() []*world.Zone {
	return slices.Concat(sc.zones(world.FlagZone), sc.zones(world.RouteZone))
}

// coverWatches returns the ground on which tall grass is drawn for a player at some post.
func (sc *scene) coverWatches() (watches []watch) {
	for _, zone := range sc.coverZones() {
		points := pointsOf(zone)
		for i := min(1, len(points)-1); i < len(points) && len(sc.covers) > 0; i++ {
			watches = append(watches, watch{points[max(0, i-1)], points[i], zone.SeenFrom + zone.Width/2 + sc.covers[0].ViewDistance, true})
		}
	}
	return watches
}

func (sc *scene) postsOf(zone *world.Zone) (posts []post) {
	points, length := pointsOf(zone), 0.0
	if zone.Kind == world.FlagZone {
		for _, p := range sc.placesAround(points[0], zone.SeenFrom, mostPosts) {
			posts = append(posts, post{at: p, size: zone.SeenFrom / math.Sqrt(mostPosts)})
		}
		return posts
	}
	for i := 1; i < len(points); i++ {
		length += points[i].Sub(points[i-1]).Len()
	}
	spacing := max(min(postSpacing, length), length/mostPosts)
	for i, next := 1, spacing/2; i < len(points); i++ {
		leg := points[i].Sub(points[i-1]).Len()
		for ; next < leg; next += spacing {
			if p := points[i-1].Lerp(points[i], next/leg); sc.canStand(p) {
				posts = append(posts, post{at: p, size: spacing / 2})
			}
		}
		next -= leg
	}
	return posts
}

func (s *survey) checkCover() {
	if len(s.coverZones()) == 0 {
		s.report.skip(CoverCheck, "the level has no flag and no route")
		return
	}
	solids, ground := raycast.NewScene(), raycast.NewRelief(s.Terrain)
	for i := range s.things {
		if t := &s.things[i]; t.solid != nil {
			solids.Add(new(t.solid.Place(t.Transform)))
		}
	}
	var findings []Finding
	var all exposure
	var untried []string
	for _, zone := range s.coverZones() {
		posts, sum := slices.DeleteFunc(s.postsOf(zone), func(p post) bool { return s.isInSolid(p.at, solids) }), exposure{}
		s.each(len(posts), func(i int) { s.shootAt(&posts[i], geom.Random(geom.Mix(uint64(i))), solids, ground) })
		posts = slices.DeleteFunc(posts, func(p post) bool { return p.exposure == exposure{} }) // no shooter could stand near them
		if len(posts) == 0 {
			untried = append(untried, label(zone))
			continue
		}
		for _, p := range posts {
			sum = sum.plus(p.exposure)
		}
		share := func(count int) float64 {
			return rounded(float64(count)/float64(sum.covered+sum.concealed+sum.open), 1e4)
		}
		s.report.Cover = append(s.report.Cover, Cover{string(zone.Kind), nameOf(zone), share(sum.covered), share(sum.concealed), share(sum.open)})
		if s.posts, all = append(s.posts, posts...), all.plus(sum); sum.unseen() >= leastUnseen {
			findings = append(findings, s.ambushed(zone, posts, sum))
		}
	}
	summary := fmt.Sprintf("of the shots that reach a player at the flags and routes, %s come from a place that the player cannot see", percent(all.unseen()))
	noRoom := "there is no dry, clear ground for a player and a shooter at " + listed(untried)
	switch {
	case all == exposure{}:
		s.report.skip(CoverCheck, noRoom)
	case untried != nil:
		s.report.conclude(CoverCheck, findings, summary+"; "+noRoom)
	default:
		s.report.conclude(CoverCheck, findings, summary)
	}
}

// isInSolid reports whether a player's chest would be inside a rock or a wall: it sees only the backs of faces.
func (sc *scene) isInSolid(p point, solids *raycast.Scene) bool {
	chest := sc.above(p, arena.MuzzleHeight)
	return !slices.ContainsFunc([]geom.Vec3{{Y: 100}, {X: 100}, {X: -100}, {Z: 100}, {Z: -100}}, func(way geom.Vec3) bool {
		hit, found := solids.Closest(new(raycast.NewRay(chest, chest.Add(way))), nil)
		return !found || !hit.Back
	})
}

func (e exposure) plus(f exposure) exposure {
	return exposure{e.covered + f.covered, e.concealed + f.concealed, e.open + f.open}
}

// shootAt tries shooters all around a post. Neighbours' shooters stand elsewhere, so that together they miss no bush.
func (sc *scene) shootAt(p *post, random geom.Random, solids *raycast.Scene, ground *raycast.Relief) {
	chest, eye := sc.above(p.at, arena.MuzzleHeight), sc.above(p.at, eyeHeight)
	for i := range compass * len(shooterRanges) {
		from := p.at.Add(heading(float64(i%compass) + random.Float()).Scale(shooterRanges[i/compass] * random.Range(0.75, 1.25)))
		if !sc.canStand(from) || sc.isInSolid(from, solids) {
			continue
		}
		shot := raycast.NewRay(chest, sc.above(from, arena.MuzzleHeight))
		if _, stopped := solids.First(&shot, ground, nil); stopped {
			p.covered++
		} else if sc.hides(shot, eye) && sc.hidesFrom(eye, sc.above(from, eyeHeight), ground) && sc.hidesFrom(eye, sc.above(from, waistHeight), ground) {
			p.concealed, p.ambushes = p.concealed+1, append(p.ambushes, ambush{from, sc.screens(&shot, eye)})
		} else {
			p.open++
		}
	}
}

func (sc *scene) hidesFrom(eye, p geom.Vec3, ground *raycast.Relief) bool {
	r := raycast.NewRay(eye, p)
	if sc.hides(r, eye) {
		return true
	}
	_, buried := ground.Closest(&r)
	return buried
}

// hides reports whether anything that is drawn for an eye is on a ray.
func (sc *scene) hides(r raycast.Ray, eye geom.Vec3) (hidden bool) {
	sc.rays.Trace(&r, func(i int32) bool { return sc.things[i].isDrawnFor(eye) }, func(int32) bool {
		hidden = true
		return false
	})
	return hidden
}

func (s *survey) ambushed(zone *world.Zone, posts []post, sum exposure) Finding {
	harm := map[int32]float64{}
	for _, p := range posts {
		for _, a := range p.ambushes {
			for _, i := range a.things {
				harm[i] += 1 / float64(len(a.things))
			}
		}
	}
	worst := mostHarmful(harm)
	// The example is the shortest shot through the worst plant at a player who is not standing in it.
	var at, from point
	shortest, culprit := math.Inf(1), s.things[worst[0]].Box.Ground()
	for _, p := range posts {
		for _, a := range p.ambushes {
			length := a.from.Sub(p.at).Len()
			if culprit.Contains(p.at.X, p.at.Z) {
				length += 1e3
			}
			if length < shortest && slices.Contains(a.things, worst[0]) {
				at, from, shortest = p.at, a.from, length
			}
		}
	}
	f := Finding{Severity: diag.Warning, At: s.placeOf(at), From: new(s.placeOf(from)), Source: zone.Pos}
	f.Message = fmt.Sprintf("at %s, %s of the shots that reach a player come from a place that the player cannot see, as from %s at %s; the leaves of %s hide the most and stop no bullet, so thin them or add real cover",
		label(zone), percent(sum.unseen()), f.From, f.At, s.blame(&f, worst))
	return f
}

// mostHarmful returns the few things that do the most harm, the worst first.
func mostHarmful(harm map[int32]float64) []int32 {
	worst := slices.SortedFunc(maps.Keys(harm), func(a, b int32) int { return cmp.Or(cmp.Compare(harm[b], harm[a]), int(a-b)) })
	return worst[:min(len(worst), worstTrees)]
}
