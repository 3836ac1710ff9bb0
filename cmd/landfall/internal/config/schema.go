package config

import (
	"encoding/json"
	"io"
	"strings"
)

// A schema is one node of a JSON Schema. It describes the usual spellings only:
// an editor should offer those, though the reader accepts more.
type schema map[string]any

// WriteSchema writes the config's JSON Schema, for editors.
func WriteSchema(w io.Writer) error {
	root := fileKeys(new(defaults())).schema()
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = "Landfall config"
	root["type"] = "object"
	root["patternProperties"] = schema{"^x-": schema{"description": "Ignored. A home for anchors."}}
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(root)
}

func (s section) schema() schema {
	properties := schema{}
	for _, k := range s {
		about := []string{k.about}
		if c := k.applies; c != nil {
			about = append(about, "Only when "+c.key+" is "+either(c.choices)+".")
		}
		if k.env != "" {
			about = append(about, k.env+" overrides it.")
		}
		k.schema["description"] = strings.Join(about, " ")
		properties[k.name] = k.schema
	}
	return schema{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
}
