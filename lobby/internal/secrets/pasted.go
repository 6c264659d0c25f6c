package secrets

import (
	"encoding/hex"
	"regexp"
	"strings"
	"unicode"

	"sallyport/protocol/lazy"
)

// People who are asked for a code, a token or a replay's ID often paste its link, or cut it out of a sentence with its
// punctuation.
var (
	codeInText     = lazy.Regexp(`(?i)(?:/room/|/watch/|/screen/|[?&]room=|^\W*room\W+)([^/?&#]+)`)
	openMatchLink  = lazy.Regexp(`(?i)^\W*(?:http|ws)s?://[^/]+(?:/play|(?:/[\w.~-]+)+/)?\W*$`)
	tokenInText    = lazy.Regexp(`(?i)\b[0-9a-f]{32}\b`)
	replayIDInText = lazy.Regexp(`(?i)/(?:replay|results)/([^/?&#]+)`)
)

// NormalizeCode returns the code in a link, or a typed code in capitals, without spaces and punctuation.
func NormalizeCode(typed string) string {
	if IsCode(typed) {
		return typed
	}
	if openMatchLink().MatchString(typed) && !codeInText().MatchString(typed) && !replayIDInText().MatchString(typed) {
		return OpenCode
	}
	return strings.ToUpper(bare(typed, codeInText()))
}

// NormalizeReplayID returns the ID in a replay's link, or a typed ID in small letters, without spaces and punctuation.
func NormalizeReplayID(typed string) string { return strings.ToLower(bare(typed, replayIDInText())) }

// bare returns the letters and digits of what a pattern finds in text or, if it finds nothing, of all the text.
func bare(text string, pattern *regexp.Regexp) string {
	if found := pattern.FindStringSubmatch(text); found != nil {
		text = found[1]
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// ParseToken returns the token in text, which may be a host link. If text has no token it returns nil, which matches no
// token.
func ParseToken(text string) []byte {
	token, err := hex.DecodeString(tokenInText().FindString(text))
	if err != nil || len(token) == 0 {
		return nil
	}
	return token
}
