// Package actors is the worker: the actors that serve /rtp for a network of
// servers. Each is a thin shell that turns messages into calls on a state
// machine, and the machine's decisions back into messages.
//
//	host                  hears every bridge; runs what placement grants
//	├─ governor           one per server: the generation limits
//	├─ router             picks a server for a request
//	└─ world              one per server and world: answers each request once
//	   ├─ watchdog        ends overdue work
//	   ├─ tick region     one per bin in use: its queue, permit and reservations
//	   └─ region          draw queue, spatial memory, cost model, scan
//	      └─ teleport     one per request
//
// No actor blocks. Files are read by [anvilpool.Pool] and the store by an
// archive's goroutine, and the results come back as messages. Mailboxes have no
// bound of their own, so work is counted before it is admitted.
//
// No actor is restarted in place either. One that panics is stopped, and its
// parent, which keeps the record of what the child owed, makes that good and
// builds another. Recovery from a panic is thus the same path as failover.
package actors
