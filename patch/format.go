package patch

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"unsafe"
)

const (
	magic   = "SCATPTCH"
	version = 1

	flagMerged = 1

	headerSize      = 72
	entrySize       = 72
	plantSize       = 48
	vertexSize      = 40
	shapeVertexSize = 24
	maxVertices     = 65535
)

// The errors of a Reader wrap one of these, unless the read itself failed.
var (
	ErrMalformed   = errors.New("damaged patch file")
	ErrUnsupported = errors.New("patch file of a newer version")
)

type fileHeader struct {
	Magic                   [8]byte
	Version, Flags          uint32
	FileSize                uint64
	Patches, Shapes, Labels uint32
	DirectorySize           uint32
	Offset                  [3]float64
	DirectoryCRC, HeaderCRC uint32
}

type indexEntry struct {
	Start uint64
	Info
	PlantsCRC, BuffersCRC uint32
	_                     uint32
}

func (e *indexEntry) plantsSize() uint64 { return uint64(e.Plants) * plantSize }

func (e *indexEntry) buffersSize() uint64 {
	return uint64(e.Vertices)*vertexSize + padded(uint64(e.Indices)*2)
}

type shapeHeader struct{ NameSize, Vertices, Indices, SolidIndices uint32 }

type labelHeader struct {
	ID   uint64
	Size uint32
}

func padded(size uint64) uint64 { return (size + 3) &^ 3 }

var (
	castagnoli   = crc32.MakeTable(crc32.Castagnoli)
	order        = binary.LittleEndian
	littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1
)

func checksum(data []byte) uint32 { return crc32.Checksum(data, castagnoli) }

// record is a type with no padding, so that on a little-endian CPU its memory is its encoding.
type record interface {
	Plant | Vertex | ShapeVertex | indexEntry | fileHeader | uint16
}

func memory[R record](records []R) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(records))), len(records)*int(unsafe.Sizeof(*new(R))))
}

// appendRecords encodes records and pads to four bytes.
func appendRecords[R record](data []byte, records ...R) []byte {
	if littleEndian {
		return pad(append(data, memory(records)...))
	}
	return pad(appendFixed(data, records))
}

// decodeRecords needs data to hold count records.
func decodeRecords[R record](data []byte, count uint32) []R {
	records := make([]R, count)
	if littleEndian {
		copy(memory(records), data)
	} else {
		_, _ = binary.Decode(data, order, records)
	}
	return records
}

func appendFixed(data []byte, value any) []byte {
	data, _ = binary.Append(data, order, value) // fails only for a type of no fixed size
	return data
}

func pad(data []byte) []byte { return append(data, make([]byte, -len(data)&3)...) }
