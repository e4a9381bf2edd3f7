package patch

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Reader reads single patches from a file. It is safe for concurrent use.
type Reader struct {
	Header
	Patches []Info

	source io.ReaderAt
	index  []indexEntry
}

// NewReader reads and checks a file's header and index.
func NewReader(source io.ReaderAt, size int64) (*Reader, error) {
	r := &Reader{source: source}
	h, err := r.readHeader(size)
	if err != nil {
		return nil, err
	}
	r.Offset, r.Merged = h.Offset, h.Flags&flagMerged != 0
	directory, err := r.read(headerSize, uint64(h.DirectorySize), h.DirectoryCRC, "the index")
	if err != nil {
		return nil, err
	}
	c := cursor{data: directory}
	if entries := c.take(uint64(h.Patches) * entrySize); !c.short {
		r.index = decodeRecords[indexEntry](entries, h.Patches)
	}
	if r.Shapes, err = c.shapes(h.Shapes); err != nil {
		return nil, err
	}
	r.Labels = c.labels(h.Labels)
	if c.short || len(c.data) > 0 {
		return nil, malformed("the index does not match its counts")
	}
	return r, r.checkIndex(headerSize+uint64(h.DirectorySize), h.FileSize)
}

func (r *Reader) readHeader(size int64) (*fileHeader, error) {
	data := make([]byte, headerSize)
	if size < headerSize {
		return nil, malformed("it ends inside its header")
	}
	if err := r.fill(data, 0); err != nil {
		return nil, err
	}
	h := &decodeRecords[fileHeader](data, 1)[0]
	switch {
	case string(h.Magic[:]) != magic:
		return nil, malformed("it does not begin with %q", magic)
	case h.HeaderCRC != checksum(data[:headerSize-4]):
		return nil, malformed("the header fails its checksum")
	case h.Version != version || h.Flags&^flagMerged != 0:
		return nil, fmt.Errorf("%w: version %d, flags %#x", ErrUnsupported, h.Version, h.Flags)
	case h.FileSize != uint64(size) || int64(h.DirectorySize) > size-headerSize:
		return nil, malformed("it has %d bytes, and its header says %d", size, h.FileSize)
	}
	return h, nil
}

// checkIndex makes sure that the patches fill the rest of the file, which bounds every later allocation.
func (r *Reader) checkIndex(next, size uint64) error {
	for i := range r.index {
		e := &r.index[i]
		if e.Start != next || next > size || e.Vertices > maxVertices || e.SolidIndices > e.Indices {
			return malformed("patch %d is out of place", i)
		}
		next += e.plantsSize()
		if r.Merged {
			next += e.buffersSize()
		}
		r.Patches = append(r.Patches, e.Info)
	}
	if next != size {
		return malformed("the patches do not fill the file")
	}
	return nil
}

// Plants reads the plants of patch i.
func (r *Reader) Plants(i int) ([]Plant, error) {
	e := &r.index[i]
	data, err := r.read(e.Start, e.plantsSize(), e.PlantsCRC, "a patch's list of plants")
	if err != nil {
		return nil, err
	}
	plants := decodeRecords[Plant](data, e.Plants)
	for j := range plants {
		if p := &plants[j]; int(p.Shape) >= len(r.Shapes) || p.Origin > Row || p.Rotation == [4]int16{} {
			return nil, malformed("plant %d of patch %d has no shape, origin or rotation", j, i)
		}
	}
	vertices, indices, solid := count(r.Shapes, plants)
	if vertices != int(e.Vertices) || indices != int(e.Indices) || solid != int(e.SolidIndices) {
		return nil, malformed("the plants of patch %d do not match its counts", i)
	}
	return plants, nil
}

// Buffers returns patch i ready to draw, merging it if the file holds only its plants.
func (r *Reader) Buffers(i int) (*Buffers, error) {
	e, b := &r.index[i], new(Buffers)
	if !r.Merged {
		plants, err := r.Plants(i)
		if err != nil {
			return nil, err
		}
		b.Merge(r.Shapes, plants)
		return b, nil
	}
	data, err := r.read(e.Start+e.plantsSize(), e.buffersSize(), e.BuffersCRC, "a patch's buffer")
	if err != nil {
		return nil, err
	}
	b.Vertices = decodeRecords[Vertex](data, e.Vertices)
	b.Indices = decodeRecords[uint16](data[e.Vertices*vertexSize:], e.Indices)
	b.SolidIndices = int(e.SolidIndices)
	if !wholeTriangles(b.Indices, b.SolidIndices, len(b.Vertices)) {
		return nil, malformed("patch %d has a broken triangle", i)
	}
	return b, nil
}

func (r *Reader) read(start, size uint64, crc uint32, what string) ([]byte, error) {
	data := make([]byte, size)
	if err := r.fill(data, int64(start)); err != nil {
		return nil, err
	}
	if checksum(data) != crc {
		return nil, malformed("%s fails its checksum", what)
	}
	return data, nil
}

func (r *Reader) fill(data []byte, start int64) error {
	n, err := r.source.ReadAt(data, start)
	switch {
	case n == len(data):
		return nil
	case errors.Is(err, io.EOF):
		return malformed("it is cut short")
	}
	return err
}

func wholeTriangles(indices []uint16, solid, vertices int) bool {
	return len(indices)%3 == 0 && solid%3 == 0 && solid <= len(indices) &&
		(len(indices) == 0 || int(slices.Max(indices)) < vertices)
}

func malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
}

// cursor walks the directory. Once it has run short, it yields nothing more.
type cursor struct {
	data  []byte
	short bool
}

func (c *cursor) take(size uint64) []byte {
	if c.short = c.short || padded(size) > uint64(len(c.data)); c.short {
		return nil
	}
	taken := c.data[:size]
	c.data = c.data[padded(size):]
	return taken
}

func (c *cursor) decode(value any) {
	_, _ = binary.Decode(c.take(uint64(binary.Size(value))), order, value) // fails only when c is short
}

func (c *cursor) shapes(count uint32) ([]Shape, error) {
	var shapes []Shape
	for i := range count {
		var h shapeHeader
		c.decode(&h)
		name := c.take(uint64(h.NameSize))
		vertices, indices := c.take(uint64(h.Vertices)*shapeVertexSize), c.take(uint64(h.Indices)*2)
		if c.short {
			break
		}
		s := Shape{string(name), decodeRecords[ShapeVertex](vertices, h.Vertices), decodeRecords[uint16](indices, h.Indices), int(h.SolidIndices)}
		if !wholeTriangles(s.Indices, s.SolidIndices, len(s.Vertices)) {
			return nil, malformed("shape %d has a broken triangle", i)
		}
		shapes = append(shapes, s)
	}
	return shapes, nil
}

func (c *cursor) labels(count uint32) map[uint64]string {
	labels := map[uint64]string{}
	for i := uint32(0); i < count && !c.short; i++ {
		var h labelHeader
		c.decode(&h)
		labels[h.ID] = string(c.take(uint64(h.Size)))
	}
	return labels
}
