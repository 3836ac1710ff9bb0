package safety

import (
	"fmt"
	"slices"
	"strings"

	"github.com/landfall-rtp/landfall/anvilpool/chunk"
)

// pattern is one block rule. With neither name nor tag it is for any block.
type pattern struct {
	name, tag  string
	properties []property
}

type property struct{ key, value string }

func parsePattern(rule string) (pattern, error) {
	var p pattern
	subject, list, hasList := strings.Cut(strings.ToLower(strings.TrimSpace(rule)), "[")
	subject = strings.TrimSpace(subject)
	var ok bool
	switch {
	case subject == "*":
		ok = hasList
	case strings.HasPrefix(subject, "#"):
		p.tag = key(subject[1:])
		ok = keySyntax.MatchString(p.tag)
	default:
		p.name = key(subject)
		ok = keySyntax.MatchString(p.name)
	}
	if hasList {
		list, closed := strings.CutSuffix(list, "]")
		ok = ok && closed && !strings.ContainsAny(list, "[]")
		for pair := range strings.SplitSeq(list, ",") {
			k, v, _ := strings.Cut(pair, "=")
			k, v = strings.TrimSpace(k), strings.TrimSpace(v)
			ok = ok && k != "" && v != "" && !strings.Contains(v, "=")
			p.properties = append(p.properties, property{k, v})
		}
	}
	if !ok {
		return pattern{}, fmt.Errorf("%q is not a block rule; write it like cactus, #leaves, campfire[lit=true] or *[waterlogged=true]", rule)
	}
	return p, nil
}

func (p pattern) matches(s chunk.State, c *Catalog) bool {
	name := s.Name()
	if p.name != "" && p.name != name || p.tag != "" && !c.hasTag(name, p.tag) {
		return false
	}
	for _, want := range p.properties {
		value, given := s.Property(want.key)
		if !given {
			if values := gameBlocks()[name].properties[want.key]; values != nil {
				value = values[0]
			}
		}
		if value != want.value {
			return false
		}
	}
	return true
}

// patterns is a list of block rules, any of which may match.
type patterns []pattern

func (ps patterns) match(s chunk.State, c *Catalog) bool {
	return slices.ContainsFunc(ps, func(p pattern) bool { return p.matches(s, c) })
}

// mustParse parses built-in rules, which are separated by white space.
func mustParse(rules string) (ps patterns) {
	for rule := range strings.FieldsSeq(rules) {
		p, err := parsePattern(rule)
		if err != nil {
			panic(err)
		}
		ps = append(ps, p)
	}
	return ps
}
