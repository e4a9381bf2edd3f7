// Package lod makes low meshes from high ones, measures how well the two match,
// and states how plants fade from one to the other and out of sight.
package lod
