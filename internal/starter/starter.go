// Package starter holds the level that `scatter init` writes.
package starter

//go:generate go run ./paint ../..

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/scatter/scatter/internal/diag"
)

//go:embed level
var level embed.FS

// Write puts the starter level in dir, which it makes if need be, and returns the files' names.
// It never replaces a file: if any name is taken, or a write fails, it leaves none of its own behind.
func Write(dir string) ([]string, error) {
	entries, err := level.ReadDir("level")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, diag.Errorf(diag.Pos{File: dir}, "cannot make the folder (%v); name another", cause(err))
	}
	if err := refuseTaken(dir, names); err != nil {
		return nil, err
	}
	for i, name := range names {
		if err := create(dir, name); err != nil {
			for _, written := range names[:i] {
				os.Remove(filepath.Join(dir, written))
			}
			return nil, diag.Errorf(diag.Pos{File: filepath.Join(dir, name)}, "cannot write the file (%v); check its folder and the free space", cause(err))
		}
	}
	return names, nil
}

// refuseTaken ignores letter case, as a level does when it looks for its files.
func refuseTaken(dir string, names []string) error {
	present, err := os.ReadDir(dir)
	if err != nil {
		return diag.Errorf(diag.Pos{File: dir}, "cannot read the folder (%v); name another", cause(err))
	}
	var taken []string
	for _, entry := range present {
		for _, name := range names {
			if strings.EqualFold(entry.Name(), name) {
				taken = append(taken, entry.Name())
			}
		}
	}
	if len(taken) > 0 {
		return diag.Errorf(diag.Pos{File: dir}, "the folder already has %s, and init never overwrites a file; name a new folder", strings.Join(taken, ", "))
	}
	return nil
}

func create(dir, name string) error {
	data, err := level.ReadFile("level/" + name)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		os.Remove(file.Name())
	}
	return err
}

// cause drops the path from an error, since the diagnostic gives it.
func cause(err error) error {
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		return pathError.Err
	}
	return err
}
