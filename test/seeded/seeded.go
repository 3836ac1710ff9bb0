// Package seeded, imported for its effect, makes a package's property tests
// repeatable. Pass -rapid.seed=0 to explore with random seeds.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // It defines the flag.
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
