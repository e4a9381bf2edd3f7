package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"
)

// MaxGLB is the most bytes that a GLB's header can state.
const MaxGLB = math.MaxUint32

// Builder gathers a document and the start of its one buffer in memory.
type Builder struct {
	Document
	Bin []byte // always a multiple of four bytes
}

// NewBuilder starts a document with one empty scene.
func NewBuilder() *Builder {
	return &Builder{Document: Document{Asset: Asset{Version: "2.0", Generator: "scatter"}, Scene: new(0), Scenes: []Scene{{}}}}
}

// Add appends an element to one of a document's arrays, and returns its index.
func Add[T any](array *[]T, element T) int {
	*array = append(*array, element)
	return len(*array) - 1
}

// Pad rounds a length up to the format's alignment.
func Pad(length int64) int64 { return (length + 3) &^ 3 }

// AddView copies data into the buffer, and returns its view.
func (b *Builder) AddView(data []byte, target int) int {
	view := BufferView{ByteOffset: int64(len(b.Bin)), ByteLength: int64(len(data)), Target: target}
	b.Bin = append(append(b.Bin, data...), make([]byte, -len(data)&3)...)
	return Add(&b.BufferViews, view)
}

// AddAccessor copies a slice of numbers, or of arrays of them, into a view of its own.
func (b *Builder) AddAccessor(a Accessor, values any, target int) int {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		panic(err) // values is of the wrong type
	}
	a.BufferView = new(b.AddView(data, target))
	return Add(&b.Accessors, a)
}

// WriteGLB writes all that was gathered as one file.
func (b *Builder) WriteGLB(w io.Writer) error {
	document := b.Document
	document.Buffers = []Buffer{{ByteLength: int64(len(b.Bin))}}
	text, err := json.Marshal(document)
	if err != nil {
		return err
	}
	return WriteGLB(w, ChunkOf(text), ChunkOf(b.Bin))
}

// Chunk is a part of a GLB that need not be in memory: Write must write exactly Length bytes.
type Chunk struct {
	Length int64
	Write  func(io.Writer) error
}

// ChunkOf makes a chunk of data that is in memory.
func ChunkOf(data []byte) Chunk {
	return Chunk{int64(len(data)), func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}}
}

// GLBSize returns the bytes in a GLB whose chunks have these lengths.
func GLBSize(text, bin int64) int64 {
	size := 12 + 8 + Pad(text)
	if bin > 0 {
		size += 8 + Pad(bin)
	}
	return size
}

// WriteGLB streams a GLB.
func WriteGLB(w io.Writer, text, bin Chunk) error {
	size := GLBSize(text.Length, bin.Length)
	if size > MaxGLB {
		return errors.New("a GLB cannot hold more than 4 GiB")
	}
	header := binary.LittleEndian.AppendUint32([]byte(magic), 2)
	if _, err := w.Write(binary.LittleEndian.AppendUint32(header, uint32(size))); err != nil {
		return err
	}
	if err := text.write(w, jsonChunk, ' '); err != nil || bin.Length == 0 {
		return err
	}
	return bin.write(w, binChunk, 0)
}

func (c Chunk) write(w io.Writer, kind string, padding byte) error {
	if _, err := w.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(Pad(c.Length))), kind...)); err != nil {
		return err
	}
	if err := c.Write(w); err != nil {
		return err
	}
	_, err := w.Write(bytes.Repeat([]byte{padding}, int(-c.Length&3)))
	return err
}
