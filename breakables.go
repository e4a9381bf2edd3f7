package scatter

import (
	"context"
	"slices"

	"github.com/scatter/scatter/internal/base/parallel"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/fracture"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/level"
)

// Breakable is what a kind of plant, or an object, breaks into.
type Breakable struct {
	Layer    string   `json:"layer,omitempty"` // "" for an object
	Name     string   `json:"name"`
	Variant  string   `json:"variant,omitempty"`
	Pieces   []int    `json:"pieces"` // how many there are at each level
	Bonds    int      `json:"bonds"`
	Vertices int      `json:"vertices"` // of every level
	Mass     float64  `json:"mass"`
	Mended   []string `json:"mended,omitempty"` // what had to be done to the mesh
}

// Breakables breaks all that a level makes breakable, as a build would, and lists each with what could not be done to it.
// Entries or objects with one name that break alike are listed once. The error is the context's.
func Breakables(ctx context.Context, l *level.Level) ([]Breakable, []level.Diagnostic, error) {
	type task struct {
		rules  *world.Breaking
		users  []Breakable
		broken *fracture.Broken
		err    error
	}
	var tasks []*task
	known := map[fracture.Recipe]*task{}
	add := func(b *world.Breaking, user Breakable) {
		if !b.Breaks() {
			return
		}
		key := fracture.RecipeOf(b)
		if known[key] == nil {
			known[key] = &task{rules: b}
			tasks = append(tasks, known[key])
		}
		same := func(other Breakable) bool {
			return other.Layer == user.Layer && other.Name == user.Name && other.Variant == user.Variant
		}
		if t := known[key]; !slices.ContainsFunc(t.users, same) {
			t.users = append(t.users, user)
		}
	}
	w := world.Of(l)
	for _, layer := range w.Layers {
		for i := range layer.Entries {
			for _, v := range layer.Entries[i].Meshes() {
				add(v.Extras.Breaking, Breakable{Layer: layer.Name, Name: layer.Entries[i].Name, Variant: v.Name})
			}
		}
	}
	for i := range w.Objects {
		add(w.Objects[i].Extras.Breaking, Breakable{Name: w.Objects[i].Name})
	}
	parallel.Do(len(tasks), func(i int) { tasks[i].broken, tasks[i].err = fracture.Make(ctx, tasks[i].rules) })
	var list []Breakable
	var problems diag.List
	for _, t := range tasks {
		if problems.Add(t.rules.Pos, t.err); t.err != nil {
			continue
		}
		problems = append(problems, t.broken.Warnings...)
		for _, b := range t.users {
			b.Pieces, b.Bonds, b.Vertices, b.Mass, b.Mended = t.broken.Counts(), len(t.broken.Model.Bonds), t.broken.Vertices(), t.broken.Mass(), t.broken.Mended
			list = append(list, b)
		}
	}
	return list, problems, ctx.Err()
}
