// Package acceptance holds the tests that run whole workers against the sandbox,
// over a real NATS server and real region files. They run on the fake clock of
// testing/synctest, so minutes of modelled time take moments, and they judge by
// what the sandbox saw rather than by what the workers say.
package acceptance
