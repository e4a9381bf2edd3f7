package poisson

// Where the fine tier leaves a wide species no room, no plant of its own turns its later spots away. They would all ask the scraps
// in the order of their ranks, at random places, and each would grow one. A sweep asks for them all at once, a tile at a time.

// refuseMost reports whether a sweep before a round would cost little more than the scraps have already.
func (s *scraps) refuseMost(host *window, r round) bool {
	squares := int64(host.open.x1-host.open.x0) / int64(s.side) * (int64(host.open.z1-host.open.z0) / int64(s.side))
	return r.turn == s.round.turn && int64(s.refused) > squares/8 && s.refused > 4*len(host.log)
}

// sweep draws all that is left of a turn, and keeps waiting only the spots that the fine plants of the earlier rounds leave room for.
func (w *window) sweep(r round) {
	var kept []spot
	sift := func() {
		w.spots, w.waiting = append(w.spots, w.waiting...), w.waiting[:0]
		var order [batchSize]uint64
		for first := 0; first < len(w.spots); first += batchSize {
			some := order[:min(batchSize, len(w.spots)-first)]
			for i := range some {
				some[i] = uint64(first + i)
			}
			w.load(some)
			for i := range some {
				if w.scraps.test(w, w.asFiled(some, i, free)) < crowded {
					kept = append(kept, w.spots[first+i])
				}
			}
		}
		w.spots = w.spots[:0]
	}
	w.spots = w.spots[:0]
	sift()
	for i := range w.streams[r.turn] {
		if s := &w.streams[r.turn][i]; !s.tile.intersect(w.open).empty() {
			w.draw(s, round{r.turn, r.from, w.site.Layer.Density})
			sift()
		}
	}
	w.waiting, w.scraps.refused = kept, 0
}
