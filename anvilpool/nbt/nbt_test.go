package nbt_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	reference "github.com/Tnze/go-mc/nbt"

	"github.com/landfall-rtp/landfall/anvilpool/nbt"
)

// everything has a value of each type, and after them one to find.
type everything struct {
	Byte    int8
	Short   int16
	Int     int32
	Long    int64
	Float   float32
	Double  float64
	Bytes   []byte
	Text    string
	Ints    []int32
	Longs   []int64
	Doubles []float64
	Texts   []string
	Lists   [][]string
	Empty   []string
	Nested  []struct{ Inner struct{ A, B string } }
	Last    string
}

func document(t testing.TB) []byte {
	data, err := reference.Marshal(everything{
		Byte: -1, Short: -300, Int: -70000, Long: -1 << 40, Bytes: []byte{1, 2}, Text: "héllo",
		Ints: []int32{1}, Longs: []int64{1, -1}, Doubles: []float64{1, 2}, Texts: []string{"a", "bc"},
		Lists: [][]string{{"a"}, {"b"}}, Nested: make([]struct{ Inner struct{ A, B string } }, 2), Last: "found",
	})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// skim skips each field of the root, and skimWhole the root in one go.
func skim(data []byte) (int, error) {
	c := nbt.Open(data)
	for t, _ := c.Field(); t != nbt.End; t, _ = c.Field() {
		c.Skip(t)
	}
	return c.Offset(), c.Err()
}

func skimWhole(data []byte) (int, error) {
	c := nbt.Open(data)
	c.Skip(nbt.Compound)
	return c.Offset(), c.Err()
}

func TestReadsAndSkips(t *testing.T) {
	integers := map[string]int64{"Byte": -1, "Short": -300, "Int": -70000, "Long": -1 << 40}
	var got []string
	data := document(t)
	c := nbt.Open(data)
	for typ, name := c.Field(); typ != nbt.End; typ, name = c.Field() {
		switch name := string(name); name {
		case "Byte", "Short", "Int", "Long":
			if n := c.Integer(typ); n != integers[name] {
				t.Errorf("%s is %d", name, n)
			}
		case "Text", "Last":
			got = append(got, string(c.Text(typ)))
		case "Longs":
			if b := c.Longs(typ); len(b) != 16 || b[7] != 1 || b[8] != 0xff {
				t.Errorf("the longs are % x", b)
			}
		case "Texts":
			elem, n := c.List(typ)
			for range n {
				got = append(got, string(c.Text(elem)))
			}
		default:
			c.Skip(typ)
		}
	}
	if got := strings.Join(got, " "); got != "héllo a bc found" || c.Err() != nil || c.Offset() != len(data) {
		t.Errorf("got %q and %v, at %d of %d", got, c.Err(), c.Offset(), len(data))
	}
	if n := testing.AllocsPerRun(10, func() { _, _ = skim(data) }); n > 0 {
		t.Errorf("a skim allocates %v times", n)
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	data := document(t)
	for n := range len(data) {
		for _, skim := range []func([]byte) (int, error){skim, skimWhole} {
			if _, err := skim(data[:n:n]); !errors.Is(err, nbt.ErrCutShort) {
				t.Fatalf("the first %d bytes gave %v", n, err)
			}
		}
	}
}

func TestFaults(t *testing.T) {
	const root = "\x0a\x00\x00"
	nest := func(n int) string { return root + strings.Repeat(root, n) + strings.Repeat("\x00", n+1) }
	for name, c := range map[string]struct {
		data string
		want error
	}{
		"as deep as allowed":       {nest(nbt.MaxDepth), nil},
		"too deep":                 {nest(nbt.MaxDepth + 1), nbt.ErrTooDeep},
		"lists too deep":           {root + "\x09\x00\x00" + strings.Repeat("\x09\x00\x00\x00\x01", 1000), nbt.ErrTooDeep},
		"a root that is a string":  {"\x08\x00\x00\x00\x00", nbt.ErrType},
		"an unknown type":          {root + "\x0d\x00\x00\x00", nbt.ErrType},
		"a list of ends":           {root + "\x09\x00\x00\x00\x00\x00\x00\x01\x00", nbt.ErrType},
		"a list of two billion":    {root + "\x09\x00\x00\x0a\x7f\xff\xff\xff\x00", nbt.ErrCutShort},
		"an array of minus length": {root + "\x0c\x00\x00\xff\xff\xff\xff\x00", nbt.ErrCutShort},
	} {
		if _, err := skim([]byte(c.data)); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
	if _, err := skim(make([]byte, nbt.MaxSize+1)); !errors.Is(err, nbt.ErrTooLarge) {
		t.Errorf("too large: got %v", err)
	}
	c := nbt.Open(document(t))
	typ, _ := c.Field()
	if text := c.Text(typ); text != nil || !errors.Is(c.Err(), nbt.ErrType) {
		t.Errorf("a byte read as the text %q, with %v", text, c.Err())
	}
}

// FuzzSkim holds the two ways to skip to each other, and both to go-mc.
func FuzzSkim(f *testing.F) {
	f.Add(document(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		end, err := skim(data)
		wholeEnd, wholeErr := skimWhole(data)
		if errors.Is(wholeErr, nbt.ErrTooDeep) {
			return // it starts one level further out
		}
		if (err == nil) != (wholeErr == nil) || end != wholeEnd {
			t.Fatalf("field by field: %d, %v; in one go: %d, %v", end, err, wholeEnd, wholeErr)
		}
		// go-mc takes the length of a string to be signed.
		if err != nil || len(data) >= 1<<15 {
			return
		}
		rest := bytes.NewReader(data)
		if _, err := reference.NewDecoder(rest).Decode(new(reference.RawMessage)); err == nil && len(data)-rest.Len() != end {
			t.Fatalf("ended at %d, and go-mc at %d", end, len(data)-rest.Len())
		}
	})
}
