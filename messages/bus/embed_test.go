package bus_test

import (
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/landfall-rtp/landfall/messages/bus/bustest"
)

func TestInProcessServerRunsOnVirtualTime(t *testing.T) {
	bustest.Bubble(t, func(t *testing.T) {
		js := must(jetstream.New(bustest.Connect(t, bustest.StartInProcess(t))))
		kv := must(js.CreateKeyValue(t.Context(), jetstream.KeyValueConfig{Bucket: "b", TTL: time.Minute}))
		must(kv.Put(t.Context(), "k", nil))
		time.Sleep(59 * time.Second)
		must(kv.Get(t.Context(), "k"))
		time.Sleep(2 * time.Second)
		if _, err := kv.Get(t.Context(), "k"); err == nil {
			t.Error("the key outlived its minute")
		}
	})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
