// Package simulation runs the workers' real state machines against a model of a
// bridge, on one thread and a virtual clock, while messages are delayed, lost,
// repeated and reordered and processes pause and die. One seed decides all that
// happens in a schedule, so a failure replays exactly.
//
//	go test ./test/simulation                                    a few seconds' worth
//	go test ./test/simulation -run Schedules -schedules 100000 -timeout 1h -v
//	go test ./test/simulation -run Schedules -seed 42 -v         one, told event by event
//
// Real: the search, the region with its queue and memory, the permit line, the
// governor, the reservation book, the roster and the clock estimate. The wiring
// between them follows package actors, name for name, and must be kept in step
// with it. Placement is modelled by what it promises, and the ground by a hash.
// Biome queries, scans and routing are left out.
package simulation
