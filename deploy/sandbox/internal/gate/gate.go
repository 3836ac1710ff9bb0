// Package gate is a lock that may be held across a sleep inside
// testing/synctest, whose clock stands still while a goroutine waits for a
// sync.Mutex. Reading a damaged region file sleeps between its attempts.
package gate

// Gate is a mutual exclusion lock.
type Gate chan struct{}

// New returns an unlocked gate.
func New() Gate { return make(Gate, 1) }

// Lock waits for the gate, and takes it.
func (g Gate) Lock() { g <- struct{}{} }

// Unlock frees the gate.
func (g Gate) Unlock() { <-g }
