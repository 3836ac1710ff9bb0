// Package regions holds the rules of a region: a named teleport area with a
// world, a shape, a distribution and safety rules. It and its subpackages are
// pure. They touch no NATS, no actor and no file, and are handed the time and
// their randomness.
package regions

import (
	"time"

	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/regions/safety"
	"github.com/landfall-rtp/landfall/regions/shape"
)

// Config is all that decides where players land. Every worker of a network
// should have the same one.
type Config struct {
	Performance Performance
	Players     Players
	// Regions are in the order of the file. With none, each world that a bridge
	// announces gets a region from [Sensible].
	Regions []Settings
}

// Settings is one entry of the config. It applies to each server that has its world.
type Settings struct {
	Name string
	// World is a namespaced key or a Bukkit name.
	World string
	// Servers, if any, are the only ones that get the region.
	Servers        []string
	ExcludeServers []string
	// CrossServer lets the router serve the region from whichever server can
	// best take the player, even if their own has it.
	CrossServer bool

	Shape  shape.Spec
	Safety safety.Rules

	// CacheCap is the length of the draw queue.
	CacheCap int
	// ActiveChunkCap is how many of its first entries may be generated and pinned ahead.
	ActiveChunkCap int
	// MaxOwed is how many unresolved draws may be put off.
	MaxOwed int
	// AutoScan starts a disk-only scan when the region is new.
	AutoScan bool

	Terms messages.Terms
}

// Performance is the limits that protect a server's tick.
type Performance struct {
	// PregeneratedPreference is the chance that an ungenerated draw gives way to
	// a generated chunk of the same bin.
	PregeneratedPreference float64
	// MaxAttempts bounds the native loads of one request.
	MaxAttempts int
	// PermitTimeout bounds the sum of a request's waits for permits.
	PermitTimeout time.Duration
	// LoadTimeout is how long a request waits for a finished chunk to load
	// before it puts the draw off and takes another.
	LoadTimeout time.Duration
	// WatchdogTimeout is how far past its deadline work may run before it is
	// cancelled as a leak.
	WatchdogTimeout time.Duration

	// The generations that may be in flight at once.
	MaxGenerations              int
	MaxGenerationsPerRegion     int
	MaxGenerationsPerTickRegion int

	// DistressMSPT is the tick time above which a server is in distress.
	DistressMSPT float64
	// MaxHeapPercent is the heap after collection at which generation stops.
	MaxHeapPercent float64

	// MaxWaiting bounds the open requests of one region.
	MaxWaiting int
	// RequestsPerSecond bounds the requests that a worker takes from one server.
	// Zero is no limit.
	RequestsPerSecond float64

	Prefilter Prefilter
	// BiomeHint lets the generator's noise reject an ungenerated chunk whose
	// biomes are all denied.
	BiomeHint bool
}

// Prefilter says when a finished chunk is judged from its file before the
// server is asked to load it.
type Prefilter string

// The choices of [Prefilter].
const (
	PrefilterAuto   Prefilter = "auto" // as the cost model advises
	PrefilterAlways Prefilter = "always"
	PrefilterNever  Prefilter = "never"
)

// Players is what applies to players whichever region they ask for.
type Players struct {
	// DefaultRegions gives, by world key or Bukkit name, the region for a bare
	// /rtp typed there. Other worlds get their own first region, or else the
	// first of the config.
	DefaultRegions map[string]string
	// FirstJoin and Respawn name the region for those occasions, if any.
	FirstJoin string
	Respawn   string
	// FreeUses is how many of a player's first arrivals have no price or cooldown.
	FreeUses int
	// WaitingLine is the length of the line that replaces "busy". Zero is off.
	WaitingLine int
	// Terms are those of the regions that [Sensible] makes.
	Terms messages.Terms
}

// DefaultConfig returns the config of a worker that was given none.
func DefaultConfig() Config {
	return Config{Players: Players{Terms: defaultTerms()}, Performance: Performance{
		MaxAttempts:                 32,
		PermitTimeout:               1200 * time.Millisecond,
		LoadTimeout:                 3 * time.Second,
		WatchdogTimeout:             5 * time.Second,
		MaxGenerations:              2,
		MaxGenerationsPerRegion:     1,
		MaxGenerationsPerTickRegion: 1,
		DistressMSPT:                35,
		MaxHeapPercent:              85,
		MaxWaiting:                  256,
		RequestsPerSecond:           200,
		Prefilter:                   PrefilterAuto,
		BiomeHint:                   true,
	}}
}

// DefaultSettings returns the settings of a region for which only a name is given.
func DefaultSettings(name string) Settings {
	return Settings{
		Name:           name,
		World:          "minecraft:overworld",
		Shape:          shape.Ring(shape.Circle, 500, 5000),
		Safety:         safety.DefaultRules(),
		CacheCap:       50,
		ActiveChunkCap: 2,
		MaxOwed:        64,
		AutoScan:       true,
		Terms:          defaultTerms(),
	}
}

func defaultTerms() messages.Terms { return messages.Terms{CancelOnMove: true, CancelOnDamage: true} }
