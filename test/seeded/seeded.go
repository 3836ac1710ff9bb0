// Package seeded makes the property tests of a package that imports it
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
