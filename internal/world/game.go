package world

// GameLayer is what the classic sampler needs of a layer beyond its Settings.
type GameLayer struct {
	DensityScale float64 // 1 for a TOML script
}

// GameEntry is what the classic sampler needs of an entry beyond its other fields.
type GameEntry struct{}
