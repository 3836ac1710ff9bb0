package bucket

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go/jetstream"
)

// pageRequest is JetStream's batched direct get. Unlike a consumer it leaves
// no state on the server, so reading a thousand small sets is cheap.
type pageRequest struct {
	From     uint64 `json:"seq"`
	Subject  string `json:"next_by_subj"`
	Batch    int    `json:"batch"`
	MaxBytes int    `json:"max_bytes"`
}

// Each visits the keys of a bulk bucket that match a pattern, oldest write
// first. It retries by itself, from where it left off.
func (b *Bucket) Each(ctx context.Context, pattern string, visit func(Entry)) error {
	next := pageRequest{From: 1, Subject: b.prefix + pattern, Batch: 1024, MaxBytes: 1 << 20}
	for more := true; more; {
		var page []Entry
		err := b.Retry(ctx, func(ctx context.Context) (err error) {
			page, more, err = b.page(ctx, next)
			return err
		})
		if err != nil {
			return err
		}
		for _, e := range page {
			visit(e)
			next.From = e.Revision + 1
		}
	}
	return nil
}

func (b *Bucket) page(ctx context.Context, req pageRequest) (page []Entry, more bool, err error) {
	nc := b.js.Conn()
	inbox, err := nc.SubscribeSync(nc.NewInbox())
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = inbox.Unsubscribe() }()
	body, _ := json.Marshal(req)
	if err := nc.PublishRequest(jetstream.DefaultAPIPrefix+"DIRECT.GET."+b.config.Name, inbox.Subject, body); err != nil {
		return nil, false, err
	}
	for {
		m, err := inbox.NextMsgWithContext(ctx)
		if err != nil {
			return nil, false, err
		}
		pending := m.Header.Get("Nats-Num-Pending")
		switch status := m.Header.Get("Status"); {
		case status == "404":
			return page, false, nil
		case status == "204":
			return page, pending != "0" && len(page) > 0, nil
		case status != "":
			return nil, false, &jetstream.APIError{Code: 503, Description: status + " " + m.Header.Get("Description")}
		case pending == "":
			return nil, false, errors.New("this NATS server cannot read in batches; upgrade it to 2.11 or later")
		}
		revision, err := strconv.ParseUint(m.Header.Get(jetstream.SequenceHeader), 10, 64)
		if err != nil {
			return nil, false, fmt.Errorf("reading a revision: %w", err)
		}
		key := strings.TrimPrefix(m.Header.Get(jetstream.SubjectHeader), b.prefix)
		page = append(page, Entry{Key: key, Value: m.Data, Revision: revision})
	}
}
