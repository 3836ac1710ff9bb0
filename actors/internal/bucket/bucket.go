// Package bucket is a JetStream key-value bucket, reached through its stream.
//
// The client library's buckets will not do for leases and counters: they read
// from any replica, so a read can miss an acknowledged write, and they cannot
// opt out of syncing. The layout is the standard one, so NATS's tools still work.
package bucket

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"
	"golang.org/x/sync/semaphore"
)

// ErrConflict means that a key was not at the expected revision, or that
// another write to it was under way. That write may be the caller's own.
var ErrConflict = errors.New("the key has changed")

// Config describes a bucket. It is applied only when the bucket is made.
type Config struct {
	Name, Description string
	Replicas          int
	// FirstRevision is where revisions start. Zero means 1.
	FirstRevision uint64
	// Bulk suits data that can be learned again: writes are not synced one by
	// one, [Bucket.Each] works, and reads may lag writes for a moment.
	Bulk bool
}

// Bucket is safe for concurrent use, and outlives restarts of NATS.
type Bucket struct {
	js     jetstream.JetStream
	stream jetstream.Stream
	config jetstream.StreamConfig
	prefix string
	pages  *semaphore.Weighted
}

// Entry is a key's latest value. A key that has none has revision 0.
type Entry struct {
	Key      string
	Value    []byte
	Revision uint64
	// Written is by the clock of the NATS server.
	Written time.Time
}

// Open finds a bucket or makes it, and waits for a cluster that is still forming.
func Open(ctx context.Context, nc *nats.Conn, c Config) (*Bucket, error) {
	js, err := jetstream.New(nc)
	if err != nil {
		return nil, err
	}
	b := &Bucket{js: js, prefix: "$KV." + c.Name + ".", pages: semaphore.NewWeighted(pagesAtOnce)}
	b.config = jetstream.StreamConfig{
		Name:              "KV_" + c.Name,
		Description:       c.Description,
		Subjects:          []string{b.prefix + ">"},
		Replicas:          max(c.Replicas, 1),
		FirstSeq:          c.FirstRevision,
		MaxMsgsPerSubject: 1,
		Discard:           jetstream.DiscardNew,
		DenyDelete:        true,
		AllowRollup:       true,
		AllowDirect:       c.Bulk,
	}
	if c.Bulk && c.Replicas <= 1 {
		b.config.PersistMode = jetstream.AsyncPersistMode
	}
	err = b.retry(ctx, openPatience, func(ctx context.Context) (err error) {
		b.stream, err = b.ensure(ctx)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("opening the bucket %s: %w; check that NATS has JetStream on, that this user may use it, and that nats.replicas is no more than the number of servers", c.Name, err)
	}
	return b, nil
}

func (b *Bucket) ensure(ctx context.Context) (jetstream.Stream, error) {
	stream, err := b.js.Stream(ctx, b.config.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = b.js.CreateStream(ctx, b.config)
	}
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		return b.js.Stream(ctx, b.config.Name)
	}
	return stream, err
}

// CheckReplicas warns if the bucket already existed with fewer copies than were asked for.
func (b *Bucket) CheckReplicas(log zerolog.Logger) {
	if has := b.stream.CachedInfo().Config.Replicas; has < b.config.Replicas {
		log.Warn().Str("stream", b.config.Name).Int("has", has).Int("configured", b.config.Replicas).
			Msg("a bucket has fewer replicas than nats.replicas; edit its stream, or delete it to have it made again")
	}
}

// Now reads the clock of the NATS server that leads the bucket.
func (b *Bucket) Now(ctx context.Context) (time.Time, error) {
	stream, err := b.js.Stream(ctx, b.config.Name)
	if err != nil {
		return time.Time{}, err
	}
	return stream.CachedInfo().TimeStamp, nil
}

// Get returns a key's latest value.
func (b *Bucket) Get(ctx context.Context, key string) (Entry, error) {
	m, err := b.stream.GetLastMsgForSubject(ctx, b.prefix+key)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return Entry{Key: key}, nil
	}
	if err != nil {
		return Entry{}, err
	}
	return Entry{Key: key, Value: m.Data, Revision: m.Sequence, Written: m.Time}, nil
}

// Put writes a key, whatever it held.
func (b *Bucket) Put(ctx context.Context, key string, value []byte) error {
	_, err := b.js.Publish(ctx, b.prefix+key, value, jetstream.WithRetryAttempts(0))
	return err
}

// Swap writes a key if it is still at a revision, and returns the new one.
// After any error but [ErrConflict], the write may yet take effect.
func (b *Bucket) Swap(ctx context.Context, key string, value []byte, revision uint64) (uint64, error) {
	ack, err := b.js.Publish(ctx, b.prefix+key, value,
		jetstream.WithExpectLastSequencePerSubject(revision), jetstream.WithRetryAttempts(0))
	if api, ok := errors.AsType[*jetstream.APIError](err); ok &&
		(api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence || api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequenceConstant) {
		return 0, ErrConflict
	}
	if err != nil {
		return 0, err
	}
	return ack.Sequence, nil
}

// Purge removes every key that matches a pattern, leaving no trace.
func (b *Bucket) Purge(ctx context.Context, pattern string) error {
	return b.stream.Purge(ctx, jetstream.WithPurgeSubject(b.prefix+pattern))
}
