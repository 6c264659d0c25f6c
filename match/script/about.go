package script

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sallyport/match"
	"sallyport/match/script/internal/tree"
	"sallyport/protocol"
	"sallyport/protocol/lazy"
	"sallyport/protocol/names"
)

// about is the rules' export of that name, with its defaults.
type about struct {
	title, objective, scoreName string
	input                       []field
	glide                       []string
	timed                       bool
	settings                    []setting
	teams                       []string
	fixedGoal                   bool
	goal                        int
}

// A field is one input, and its place in the command.
type field struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	At   int    `json:"at"`
}

var inputBytes = map[string]int{"axis": 1, "press": 1, "hold": 1, "angle": 2, "point": 4}

type setting struct {
	match.Setting
	key    string // as the rules write it
	values []any  // what the rules get for each of the Choices
}

var aboutKeys = []string{"title", "objective", "scoreName", "input", "settings", "goal", "clock", "teams", "glide"}

func readAbout(v tree.Value, p *program) (a about, err error) {
	name := p.folder.Name
	a = about{
		title: strings.ToUpper(name[:1]) + name[1:], input: []field{}, glide: []string{"x", "y"},
		timed: v.Get("clock").Kind() != tree.False,
	}
	err = cmp.Or(
		checkKeys(v, "about", aboutKeys), readWords(v, "title", 32, &a.title), readWords(v, "objective", 60, &a.objective),
		readWords(v, "scoreName", 12, &a.scoreName), readNames(v, "teams", &a.teams), readNames(v, "glide", &a.glide),
		a.readInput(v.Get("input")), a.readSettings(v.Get("settings")), a.readGoal(v.Get("goal"), p),
	)
	badName := func(team string) bool { return !protocol.ValidName([]byte(team)) }
	different := len(slices.Compact(slices.Sorted(slices.Values(a.teams))))
	switch clock := v.Get("clock").Kind(); {
	case err != nil:
		return a, err
	case clock != tree.Undefined && clock != tree.False && clock != tree.True:
		return a, errors.New("about.clock is true or false. For a length of your own, use match.after and match.end")
	case different == 1 || different < len(a.teams) || slices.ContainsFunc(a.teams, badName):
		return a, errors.New("about.teams needs two or more different names, each of up to 16 ASCII characters")
	case a.fixedGoal && a.goal == 0 && a.objective == "" && !p.has("score"):
		a.objective = "by its own rules"
	}
	return a, nil
}

// checkKeys refuses what is not an object, and a key that would be ignored.
func checkKeys(v tree.Value, what string, known []string) error {
	if v.Kind() != tree.Object && v.Kind() != tree.Undefined {
		return fmt.Errorf("%s must be an object", what)
	}
	for i := range v.Items() {
		if known != nil && !slices.Contains(known, v.KeyAt(i)) {
			return fmt.Errorf("%s has %.32q, and can have only: %s", what, v.KeyAt(i), strings.Join(known, ", "))
		}
	}
	return nil
}

func readWords(v tree.Value, key string, most int, into *string) error {
	words := v.Get(key)
	text := strings.Join(strings.Fields(words.Text()), " ")
	switch {
	case words.Kind() == tree.Undefined:
		return nil
	case text == "" || names.Cut(text, most, protocol.MaxChat) != text || names.OneLine(text) != text:
		return fmt.Errorf("%s must be a string of 1 to %d characters", key, most)
	}
	*into = text
	return nil
}

func readNames(v tree.Value, key string, into *[]string) error {
	list := v.Get(key)
	if list.Kind() == tree.Undefined {
		return nil
	}
	*into = []string{}
	for _, item := range list.Items() {
		*into = append(*into, item.Text())
	}
	if list.Kind() != tree.List || len(*into) > 32 || slices.Contains(*into, "") {
		return fmt.Errorf("about.%s must be a list of up to 32 strings", key)
	}
	return nil
}

var inputName = lazy.Regexp(`^[A-Za-z]\w{0,23}$`)

func (a *about) readInput(input tree.Value) error {
	at := 0
	for i, kind := range input.Items() {
		size, known := inputBytes[kind.Text()]
		if !known || !inputName().MatchString(input.KeyAt(i)) {
			return fmt.Errorf("the input %.32q needs a plain name, and must be 'axis', 'press', 'hold', 'angle' or 'point'",
				input.KeyAt(i))
		}
		a.input = append(a.input, field{input.KeyAt(i), kind.Text(), at})
		at += size
	}
	if most := len(protocol.Command{}); at > most {
		return fmt.Errorf("about.input takes %d bytes, and a command has %d: a point takes 4, an angle 2, and the others 1",
			at, most)
	}
	return checkKeys(input, "about.input", nil)
}

func (a *about) readGoal(goal tree.Value, p *program) error {
	n, isWhole := wholeNumber(goal)
	switch {
	case goal.Kind() == tree.Undefined:
		a.fixedGoal = !p.has("score") && !p.has("teamScore")
	case goal.Kind() == tree.False:
		a.fixedGoal = true
	case isWhole && n > 0 && n <= math.MaxInt16:
		a.fixedGoal, a.goal = true, n
	default:
		return fmt.Errorf("about.goal is the score that wins, from 1 to %d, or false", math.MaxInt16)
	}
	return nil
}

func wholeNumber(v tree.Value) (n int, isWhole bool) {
	number := v.Number()
	return int(number), math.Abs(number) <= math.MaxInt32 && number == math.Trunc(number)
}

var capital = lazy.Regexp(`[A-Z]`)

func (a *about) readSettings(all tree.Value) error {
	for i, v := range all.Items() {
		s := setting{key: all.KeyAt(i)}
		s.Name = strings.ToLower(capital().ReplaceAllString(s.key, "-$0")) // roundTime is typed as round-time
		what := fmt.Sprintf("the setting %.32q", s.key)
		if err := checkKeys(v, what, []string{"least", "most", "choices", "text", "default", "party", "help"}); err != nil {
			return err
		}
		if err := cmp.Or(readWords(v, "help", 120, &s.Help), s.readValues(v)); err != nil {
			return fmt.Errorf("%s: %w", what, err)
		}
		a.settings = append(a.settings, s)
	}
	return checkKeys(all, "about.settings", nil)
}

func (s *setting) readValues(v tree.Value) error {
	if s.Text = v.Get("text").Kind() == tree.True; s.Text {
		return nil
	}
	usual, choices := v.Get("default"), v.Get("choices").Items()
	if usual.Kind() == tree.False || usual.Kind() == tree.True {
		choices = []tree.Value{tree.Of(tree.True), tree.Of(tree.False)}
	}
	s.Default, _ = asChoice(usual)
	s.Party, _ = asChoice(v.Get("party"))
	for _, choice := range choices {
		typed, value := asChoice(choice)
		s.Choices, s.values = append(s.Choices, typed), append(s.values, value)
	}
	if len(choices) > 0 {
		return nil
	}
	least, hasLeast := wholeNumber(v.Get("least"))
	most, hasMost := wholeNumber(v.Get("most"))
	if !hasLeast || !hasMost {
		return errors.New("it needs whole numbers as least and most, a list of choices, text, or a boolean default")
	}
	s.Least, s.Most = least, most
	return nil
}

// asChoice returns a setting's value as a host types it, and as the rules get it.
func asChoice(v tree.Value) (typed string, value any) {
	switch v.Kind() {
	case tree.True:
		return "on", true
	case tree.False:
		return "off", false
	case tree.Number:
		typed = strconv.FormatFloat(v.Number(), 'f', -1, 64)
		if math.IsInf(v.Number(), 0) || math.IsNaN(v.Number()) { // which JSON lacks
			return "", nil
		}
		return typed, v.Number()
	}
	return strings.ToLower(v.Text()), v.Text()
}

// valuesOf returns the settings as the rules get them, and as a page does.
func (a *about) valuesOf(chosen match.Values) (values, public map[string]any) {
	values, public = map[string]any{}, map[string]any{}
	for _, s := range a.settings {
		typed, allowed := s.Accept(chosen.Get(s.Name))
		if !allowed { // as in a forged replay
			typed = s.Usual()
		}
		switch {
		case s.Text:
			values[s.key] = typed
			continue
		case s.IsNumber():
			values[s.key], _ = strconv.Atoi(typed) // Accept has read it
		default:
			values[s.key] = s.values[slices.Index(s.Choices, typed)]
		}
		public[s.key] = values[s.key]
	}
	return values, public
}
