package pipeline

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/scatter/scatter/internal/diag"
)

// revision is part of every key. Raise it when one input starts to give other bytes, so that nothing that an older
// scatter made is reused. TestBytesAreThoseOfThisRevision notices most such changes.
const revision = 7

// key hashes content: never a path, a line number or a time.
type key struct{ hash *xxh3.Hasher }

func newKey() key { return key{xxh3.New()}.add(revision) }

// add hashes values and all that they point to, but for places in files and the fields that have a `hash` tag.
func (k key) add(values ...any) key {
	for _, value := range values {
		k.walk(reflect.ValueOf(value))
	}
	return k
}

func (k key) walk(v reflect.Value) {
	k.word(uint64(v.Kind()))
	switch kind := v.Kind(); {
	case kind == reflect.Invalid, v.Type() == reflect.TypeFor[diag.Pos]():
	case kind == reflect.Pointer, kind == reflect.Interface:
		k.walk(v.Elem())
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if field.Tag.Get("hash") == "" {
				k.walk(value)
			}
		}
	case kind == reflect.Slice, kind == reflect.Array:
		k.word(uint64(v.Len()))
		for i := range v.Len() {
			k.walk(v.Index(i))
		}
	case kind == reflect.String:
		k.bytes([]byte(v.String()))
	case kind == reflect.Bool:
		k.bytes([]byte(strconv.FormatBool(v.Bool())))
	case v.CanInt():
		k.word(uint64(v.Int()))
	case v.CanUint():
		k.word(v.Uint())
	default: // a map or a function has no one hash, and panics here in the first test that meets it
		k.word(math.Float64bits(v.Float()))
	}
}

func (k key) word(value uint64) {
	var data [8]byte
	binary.LittleEndian.PutUint64(data[:], value)
	_, _ = k.hash.Write(data[:])
}

func (k key) bytes(data []byte) key {
	k.word(uint64(len(data)))
	_, _ = k.hash.Write(data)
	return k
}

func (k key) numbers(values ...float64) key { return k.bytes(memoryOf(values)) }

func (k key) String() string { return fmt.Sprintf("%016x", k.hash.Sum64()) }
