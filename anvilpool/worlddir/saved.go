package worlddir

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	mcnbt "github.com/Tnze/go-mc/nbt"
	"github.com/klauspost/compress/gzip"

	"github.com/landfall-rtp/landfall/anvilpool/nbt"
	"github.com/landfall-rtp/landfall/messages/coord"
)

const (
	levelFile = "level.dat"
	// maxFileBytes bounds a settings file, both as stored and inflated.
	maxFileBytes = 16 << 20
	// netherScale is how many blocks of the Overworld match one of the Nether.
	netherScale = 8
)

var errFileTooLarge = fmt.Errorf("it is larger than %d MiB", maxFileBytes>>20)

// saved is the settings files that bear on one dimension. Each version of the
// game fills in different parts.
type saved struct {
	level      levelData
	ownBorder  borderData    // from 1.21.9
	ownSpawn   spawnOverride // Paper, from 26.1
	generators generatorData // from 26.1
	warnings   []string
}

type levelData struct {
	BorderCenterX, BorderCenterZ     float64
	BorderSize, BorderSizeLerpTarget float64
	BorderSizeLerpTime               int64
	SpawnX, SpawnZ                   int32

	Border     borderData    `nbt:"world_border"`
	Spawn      spawnData     `nbt:"spawn"`
	Generators generatorData `nbt:"WorldGenSettings"`
}

type borderData struct {
	CenterX    float64 `nbt:"center_x"`
	CenterZ    float64 `nbt:"center_z"`
	Size       float64 `nbt:"size"`
	LerpTarget float64 `nbt:"lerp_target"`
	LerpTime   int64   `nbt:"lerp_time"`
}

type spawnData struct {
	Pos       []int32 `nbt:"pos"`
	Dimension string  `nbt:"dimension"`
}

type spawnOverride struct {
	Spawn spawnData `nbt:"spawn"`
}

type generatorData struct {
	Dimensions map[string]struct {
		// Type is the key of a dimension type, or the type itself.
		Type mcnbt.RawMessage `nbt:"type"`
	} `nbt:"dimensions"`
}

func readSaved(p place) *saved {
	s := new(saved)
	s.level = readFirst[levelData](s, filepath.Join(p.world, levelFile), filepath.Join(p.world, levelFile+"_old"))
	s.ownBorder = readFirst[borderData](s,
		filepath.Join(p.home, "data", "minecraft", "world_border.dat"),
		filepath.Join(p.home, "data", "world_border.dat"))
	s.ownSpawn = readFirst[spawnOverride](s, filepath.Join(p.home, "data", "paper", "level_overrides.dat"))
	s.generators = readFirst[generatorData](s,
		filepath.Join(p.home, "data", "minecraft", "world_gen_settings.dat"),
		filepath.Join(p.world, "data", "minecraft", "world_gen_settings.dat"))
	return s
}

func (s *saved) border(p place) coord.Border {
	shared := s.level.Border
	if shared.Size == 0 {
		l := &s.level
		shared = borderData{l.BorderCenterX, l.BorderCenterZ, l.BorderSize, l.BorderSizeLerpTarget, l.BorderSizeLerpTime}
	}
	// Vanilla had one border for all, with its centre scaled in the Nether.
	// Bukkit gave the Nether a world, and so a border, of its own.
	if p.key == Nether && isDir(filepath.Join(p.world, "region")) {
		shared.CenterX /= netherScale
		shared.CenterZ /= netherScale
	}
	for _, b := range []borderData{s.ownBorder, shared} {
		if b.LerpTime > 0 {
			// It is on the move, and what is inside both ends stays inside.
			b.Size = min(b.Size, b.LerpTarget)
		}
		if sum := b.CenterX + b.CenterZ + b.Size; b.Size > 0 && !math.IsNaN(sum) && !math.IsInf(sum, 0) {
			return coord.Border{CenterX: b.CenterX, CenterZ: b.CenterZ, Size: b.Size}
		}
	}
	return coord.DefaultBorder
}

// spawn returns the origin for a dimension that has no spawn of its own.
func (s *saved) spawn(p place) coord.Column {
	if pos := s.ownSpawn.Spawn.Pos; len(pos) == 3 {
		return coord.Column{X: pos[0], Z: pos[2]}
	}
	at, owner := coord.Column{X: s.level.SpawnX, Z: s.level.SpawnZ}, Overworld
	if spawn := s.level.Spawn; len(spawn.Pos) == 3 {
		at, owner = coord.Column{X: spawn.Pos[0], Z: spawn.Pos[2]}, cmp.Or(spawn.Dimension, Overworld)
	}
	// A level.dat with no Overworld beside it is Bukkit's, for this dimension alone.
	if _, shared := choose(dimensionsOf(p.world), Overworld); owner == p.key || !shared {
		return at
	}
	return coord.Column{}
}

// dimensionType returns the type that the world gives a dimension, if any.
func (s *saved) dimensionType(key string) mcnbt.RawMessage {
	if d, ok := s.generators.Dimensions[key]; ok {
		return d.Type
	}
	return s.level.Generators.Dimensions[key].Type
}

// readFirst returns the data of the first of the files that can be read.
func readFirst[T any](s *saved, paths ...string) (data T) {
	for _, path := range paths {
		// The decoder ignores case, so this is level.dat's "Data" and the others' "data".
		var root struct{ Data T }
		err := readNBT(path, &root)
		if err == nil {
			return root.Data
		}
		if !errors.Is(err, fs.ErrNotExist) {
			s.warnings = append(s.warnings, fmt.Sprintf("%s cannot be read, so the border, spawn or heights may be wrong: %v", path, err))
		}
	}
	return data
}

func readNBT(path string, into any) error {
	data, err := readSmall(path)
	if err != nil {
		return err
	}
	// Editors can save these files uncompressed.
	if !bytes.HasPrefix(data, []byte{byte(nbt.Compound)}) {
		stream, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return err
		}
		if data, err = readBounded(stream); err != nil {
			return err
		}
	}
	// The decoder believes every length and follows any depth, so skim first.
	c := nbt.Open(data)
	for t, _ := c.Field(); t != nbt.End; t, _ = c.Field() {
		c.Skip(t)
	}
	if err := c.Err(); err != nil {
		return err
	}
	return mcnbt.Unmarshal(data, into)
}

func readSmall(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readBounded(file)
}

func readBounded(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, errFileTooLarge
	}
	return data, err
}
