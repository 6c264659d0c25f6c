package script

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strconv"
	"strings"

	"sallyport/match/folder"
	"sallyport/protocol/lazy"
)

// This file makes the messages that a cheat might send, for Check.

var (
	// key matches data.key, and the braces of send({…}), message(state, seat, {…}) and {…} = data.
	key = lazy.Regexp(`\b(?:data|message|msg)\??\.(\w+)|(?:send\(|seat, )\{([^{}]*)\}|\{([^{}]*)\} = data`)
	// listed matches a key in what such braces hold.
	listed = lazy.Regexp(`(?:^|,)\s*(\w+)`)
	word   = lazy.Regexp(`['"]([a-z][\w-]{0,23})['"]`)
)

var anyValues = []string{
	`0`, `1`, `2`, `3`, `7`, `-1`, `0.5`, `1e9`, `true`, `false`, `null`, `""`, `"0"`, `"length"`, `"constructor"`, `[]`,
	`[0]`, `[1,2,3,4]`, `[[1,2],[3,4]]`, `[null]`, `{}`, `{"x":1,"y":2}`, `"` + strings.Repeat("w", 300) + `"`,
}

// guessMessages returns objects with the keys that the rules seem to read, and with any values. The rules' own words
// are among those, so that a message such as {"type": "play", "card": -1} is tried.
func guessMessages(f *folder.Folder) (messages []string) {
	const count = 2000
	var keys []string
	values := slices.Clone(anyValues)
	plain := len(values)
	for _, name := range slices.Sorted(maps.Keys(f.Files)) {
		if path.Ext(name) != ".js" {
			continue
		}
		for _, found := range key().FindAllStringSubmatch(string(f.Files[name]), -1) {
			for _, inner := range listed().FindAllStringSubmatch(strings.Join(found[1:], ""), -1) {
				keys = append(keys, inner[1])
			}
		}
		for _, found := range word().FindAllStringSubmatch(string(f.Files[name]), -1) {
			values = append(values, strconv.Quote(found[1]))
		}
	}
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	random := rand.New(rand.NewPCG(1, 1))
	for range count * min(len(keys), 1) {
		message := map[string]json.RawMessage{}
		for range 1 + random.IntN(min(len(keys), 6)) {
			among := []int{5, plain, len(values)}[random.IntN(3)] // small numbers are what most rules expect
			message[keys[random.IntN(len(keys))]] = json.RawMessage(values[random.IntN(among)])
		}
		encoded, _ := json.Marshal(message) // the values are JSON
		messages = append(messages, string(encoded))
	}
	return messages
}

// withCheat returns a bot's message, after a copy with one part changed if bots are to cheat.
func (a *audit) withCheat(message string) []string {
	var parts map[string]json.RawMessage
	if a == nil || a.cheating == nil || json.Unmarshal([]byte(message), &parts) != nil || len(parts) == 0 {
		return []string{message}
	}
	names := slices.Sorted(maps.Keys(parts))
	parts[names[a.cheating.IntN(len(names))]] = json.RawMessage(anyValues[a.cheating.IntN(len(anyValues))])
	changed, _ := json.Marshal(parts) // the values are JSON
	return []string{string(changed), message}
}
