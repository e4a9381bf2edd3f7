//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// yield is how much a sampler or a merger made, in how many CPU seconds.
type yield struct{ count, cpu float64 }

func (y yield) rate() float64 { return y.count / y.cpu / 1e6 }

func (y yield) points(side float64) string {
	return fmt.Sprintf("%.2f M points/CPU s, packing %.2f", y.rate(), y.count/side/side)
}

func (y yield) over(peer yield) string { return fmt.Sprintf("%.1f×", y.rate()/peer.rate()) }

func (b *bench) speed() {
	run("npm", "ci", "--prefix", "bench", "--no-audit", "--no-fund")
	npm := peer("node", "bench/peer.js", "1000")
	row("Sampling 1000 m at 1 m: npm `fast-2d-poisson-disk-sampling`, `tries: 6`", npm.points(1000), "1×", "")
	distribute := blender("distribute", "300")
	row("the same on 300 m: Blender, Distribute Points on Faces", distribute.points(300), distribute.over(npm), "")
	ours := b.goBenchmark("./internal/poisson", "Sample", 20, "points/op")
	row("the same: **scatter**", ours.points(1000), "**"+ours.over(npm)+"**", "5×")

	level := b.grassLevel(1500)
	runs := 0
	built := median(byCPU, func() cost {
		runs++ // a folder each: just after files are deleted, ext4 is slow to make new ones
		return b.cold(level, filepath.Join(b.dir, fmt.Sprint("grass", runs)), "--workers", "1")
	})
	whole := yield{plantsOf(built, "undergrowth"), built.cpu}
	row("A whole grass build of 1500 m, `--workers 1`, colour and files included", whole.points(1500), "**"+whole.over(npm)+"**", "3×")

	realize := blender("realize", "1")
	row("Merging 20,000 plants of 99 vertices: Blender, Realize Instances", fmt.Sprintf("%.1f M vertices/CPU s", realize.rate()), "1×", "")
	merge := b.goBenchmark("./patch", "Merge", 200, "vertices/op")
	row("the same: **scatter**", fmt.Sprintf("%.0f M vertices/CPU s", merge.rate()), "**"+merge.over(realize)+"**", "25×")
}

// peer runs a program that measures itself, so that its start-up does not count against it.
func peer(program string, args ...string) yield {
	return median(yield.rate, func() (y yield) {
		_, err := fmt.Sscan(after(run(program, args...).output, "measured"), &y.count, &y.cpu)
		check(err)
		return y
	})
}

func blender(work, side string) yield {
	return peer("blender", "--background", "--factory-startup", "--threads", "1", "--python", "bench/peer.py", "--", work, side)
}

// goBenchmark charges a benchmark with all the CPU time of its process.
func (b *bench) goBenchmark(pkg, name string, runs int, unit string) yield {
	binary := filepath.Join(b.dir, name+".test")
	run("go", "test", "-c", "-o", binary, pkg)
	c := median(byCPU, func() cost {
		return run(binary, "-test.run=^$", "-test.bench=^Benchmark"+name+"$", "-test.cpu=1", fmt.Sprintf("-test.benchtime=%dx", runs))
	})
	words := strings.Fields(c.output)
	count, err := strconv.ParseFloat(words[slices.Index(words, unit)-1], 64)
	check(err)
	return yield{count, c.cpu / float64(runs)}
}
