// Package materialmap reads the 4-bit maps that say which material covers each part of a level.
package materialmap

// Map is a grid of material indices, 0 to 15, whose cells tile a level. A column is +X and a row is +Z.
type Map struct {
	Width, Height int
	Cells         []uint8 // a byte a cell, row by row
}

// At returns the material in a column and row.
func (m *Map) At(column, row int) uint8 { return m.Cells[row*m.Width+column] }
