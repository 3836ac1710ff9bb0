// Package benchmarks measures whole workers: their speed, and the memory that
// they hold. It has no tests, since wall time proves nothing on a shared machine.
package benchmarks
