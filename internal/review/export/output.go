package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/scatter/scatter/internal/base/safefile"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/format/gltf"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/mesh"
)

// output is the main file, or that of each tile in turn, and the side files that are named after it.
type output struct {
	path   string
	whole  string // the path that tiles are named after, as are the side files that they share
	stream io.Writer
	staged safefile.Group

	files            []string // the main ones first
	mains            int
	bytes            int64
	textures         map[xxh3.Uint128]string
	pieces           map[built.File]string
	surfaces         surfaces
	maps             []Map
	colliders        int
	skippedSideFiles bool
}

func newOutput(o Options) *output {
	return &output{whole: o.Path, stream: o.Stream, files: []string{}, textures: map[xxh3.Uint128]string{}, pieces: map[built.File]string{}}
}

// start turns to the next main file.
func (o *output) start(b *built.Build, format Format, path string) error {
	if o.stream != nil {
		return nil
	}
	pos := diag.Pos{File: path}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return diag.Errorf(pos, "this is a folder; name a file")
	}
	name := built.File(filepath.Base(path))
	target, _ := os.Stat(path)
	if own, err := os.Stat(b.Path(name)); err == nil && os.SameFile(target, own) && (name == built.ManifestName || slices.Contains(b.Files(), name)) {
		return diag.Errorf(pos, "this file is part of the build; choose another name")
	}
	if suffix := extension(path); format == OBJ && suffix == ".mtl" {
		return diag.Errorf(pos, "the materials take this name; end it in .obj")
	} else if (format == USD || format == Collision) && (suffix == ".usdc" || suffix == ".usdz") {
		return diag.Errorf(pos, "USD is written as text; end the name in .usda or .usd, and convert it with usdcat or usdzip")
	}
	o.path = path
	return nil
}

// countingWriter adds what passes through it to a sum.
type countingWriter struct {
	io.Writer
	sum *int64
}

func (w countingWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	*w.sum += int64(n)
	return n, err
}

func (o *output) writeMain(write func(io.Writer) error) error {
	if o.stream != nil {
		return write(countingWriter{o.stream, &o.bytes})
	}
	o.files, o.mains = slices.Insert(o.files, o.mains, o.path), o.mains+1
	return o.writeFile(o.path, write)
}

func (o *output) writeFile(path string, write func(io.Writer) error) error {
	return o.staged.Write(path, func(w io.Writer) error { return write(countingWriter{w, &o.bytes}) })
}

// sideName returns the name of a side file, in characters that no format needs to escape, or "" if there can be none.
func (o *output) sideName(suffix string) string { return o.nameAfter(o.path, suffix) }

// sharedName is sideName for a file that tiles share.
func (o *output) sharedName(suffix string) string { return o.nameAfter(o.whole, suffix) }

// label tells a shared file from others of its kind. Tiles may be exported an area at a time, so theirs go by content and not by number.
func (o *output) label(number int, data []byte) string {
	if o.path != o.whole {
		return fmt.Sprintf("%016x", xxh3.Hash(data))
	}
	return fmt.Sprint(number)
}

func (o *output) nameAfter(path, suffix string) string {
	if o.stream != nil {
		o.skippedSideFiles = true
		return ""
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))+suffix)
}

func (o *output) hasSide(name string) bool {
	return slices.Contains(o.files[o.mains:], filepath.Join(filepath.Dir(o.path), name))
}

func (o *output) writeSide(name string, write func(io.Writer) error) error {
	path := filepath.Join(filepath.Dir(o.path), name)
	o.files = append(o.files, path)
	return o.writeFile(path, write)
}

// writeTexture writes each distinct picture once, and returns its file's name, or "" if there is none.
// The name has the main file's extension in it, so that valley.obj and valley.usd can share a folder.
func (o *output) writeTexture(t *mesh.Texture) (string, error) {
	if t == nil {
		return "", nil
	}
	key := xxh3.Hash128(t.Encoded)
	if name, ok := o.textures[key]; ok {
		return name, nil
	}
	suffix := "png"
	if gltf.MimeType(t.Encoded) == "image/jpeg" {
		suffix = "jpg"
	}
	name := o.sharedName(fmt.Sprintf("_%s_%s.%s", o.kind(), o.label(len(o.textures)+1, t.Encoded), suffix))
	if name == "" {
		return "", nil
	}
	o.textures[key] = name
	return name, o.writeSide(name, bytesOf(t.Encoded))
}

// kind is the main file's extension, with no dot.
func (o *output) kind() string { return strings.TrimPrefix(extension(o.path), ".") }

func bytesOf(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// spool is a temporary file that serves as a gltf.Store.
type spool struct {
	file *safefile.Temp
	*bufio.Writer
}

// newSpool prefers the main file's disk, since a system's temporary folder may be in memory.
func (o *output) newSpool() (*spool, error) {
	dir, blamed := filepath.Dir(o.path), o.path
	if info, err := os.Stat(o.path); o.stream != nil || err == nil && !info.Mode().IsRegular() {
		dir, blamed = os.TempDir(), os.TempDir()
	}
	err := os.MkdirAll(dir, 0o755)
	var file *safefile.Temp
	if err == nil {
		file, err = safefile.TempFile(dir)
	}
	if err != nil {
		return nil, diag.Errorf(diag.Pos{File: dir}, "cannot write in this folder (%v); check its name, permissions and free space", cmp.Or(safefile.Cause(err), err))
	}
	_ = os.Remove(file.Name()) // where the system allows this, even a killed export leaves nothing behind
	return &spool{file, bufio.NewWriterSize(explainingWriter{file, blamed}, 1<<16)}, nil
}

// explainingWriter names path in its errors, and gives advice.
type explainingWriter struct {
	io.Writer
	path string
}

func (w explainingWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	return n, safefile.Explain(w.path, err)
}

func (s *spool) WriteTo(w io.Writer) (int64, error) {
	if err := s.Flush(); err != nil {
		return 0, err
	}
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return 0, err
	}
	return io.Copy(w, s.file.File)
}

func (s *spool) discard() { s.file.Discard() }
