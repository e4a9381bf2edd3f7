package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/internal/store/outdir"
)

// Merge joins the folders of all of a build's shards, in any order, into the bytes that a single build gives.
func Merge(ctx context.Context, shards []string, o Options) (m *built.Manifest, err error) {
	builds, err := openShards(shards)
	if err != nil {
		return nil, err
	}
	whole := *builds[0].Manifest
	whole.Shard, whole.Regions = nil, nil
	for _, b := range builds {
		whole.Regions = append(whole.Regions, b.Regions...)
	}
	slices.SortFunc(whole.Regions, func(a, b *built.Region) int { return cmp.Or(a.Z-b.Z, a.X-b.X) })

	dir, err := o.open(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, dir.Close()) }()
	if err := takeFiles(ctx, builds, dir, o); err != nil {
		return nil, err
	}
	if err := o.commit(ctx, dir, &whole); err != nil {
		return nil, err
	}
	return &whole, nil
}

// openShards refuses, by name, a shard that is missing, repeated, unreadable or of another build.
func openShards(dirs []string) ([]*built.Build, error) {
	var problems diag.List
	var builds []*built.Build
	votes := map[built.Shard]int{}
	family := func(b *built.Build) built.Shard { return built.Shard{Count: b.Shard.Count, Key: b.Shard.Key} }
	var model *built.Build // of the family that most shards belong to
	for _, dir := range dirs {
		b, err := built.OpenShard(dir)
		switch {
		case err != nil:
			problems.Add(diag.Pos{File: dir}, err)
		case b.Shard == nil:
			problems.Errorf(diag.Pos{File: dir}, "this is a whole build; name the folders that build --shard wrote")
		default:
			builds = append(builds, b)
			if votes[family(b)]++; model == nil || votes[family(b)] > votes[family(model)] {
				model = b
			}
		}
	}
	if model == nil {
		return nil, cmp.Or(problems.Err(), errors.New("there is no shard to merge"))
	}
	byIndex := map[int]*built.Build{}
	for _, b := range builds {
		pos, s := diag.Pos{File: b.Dir}, b.Shard
		switch {
		case s.Count != model.Shard.Count:
			problems.Errorf(pos, "this is shard %d/%d, but %s is one of %d; build every shard with the same count", s.Index, s.Count, model.Dir, model.Shard.Count)
		case s.Key != model.Shard.Key:
			problems.Errorf(pos, "this shard is of another build than %s: the level, seed, options or version of scatter differ; build it again, into an empty folder if nothing else helps", model.Dir)
		case byIndex[s.Index] != nil:
			problems.Errorf(pos, "shard %d/%d is repeated: %s holds it too; name it once", s.Index, s.Count, byIndex[s.Index].Dir)
		default:
			byIndex[s.Index] = b
		}
	}
	if missing := missingShards(byIndex, model.Shard.Count); missing != "" {
		problems.Errorf(diag.Pos{File: "scatter"}, "missing shard %s; build each with --shard, and name every folder", missing)
	}
	return builds, problems.Err()
}

func missingShards(byIndex map[int]*built.Build, count int) string {
	const mostNamed = 20
	var names []string
	for i := 1; i <= count; i++ {
		if len(names) == mostNamed {
			return strings.Join(names, ", ") + " and perhaps more"
		}
		if byIndex[i] == nil {
			names = append(names, fmt.Sprintf("%d/%d", i, count))
		}
	}
	return strings.Join(names, ", ")
}

// takeFiles checks every file of every shard, even those that all of them share.
func takeFiles(ctx context.Context, builds []*built.Build, dir *outdir.Dir, o Options) error {
	var files []built.File
	holders := map[built.File][]*built.Build{}
	for _, b := range builds {
		for _, file := range b.Files() {
			if holders[file] == nil {
				files = append(files, file)
			}
			holders[file] = append(holders[file], b)
		}
	}
	return o.stage(ctx, "files", len(files), func(_, i int) error {
		file := files[i]
		for _, b := range holders[file][1:] {
			if err := b.Check(file); err != nil {
				return err
			}
		}
		return dir.Take(holders[file][0], file)
	})
}
