package match

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"

	"sallyport/protocol"
	"sallyport/protocol/lazy"
)

// A Setting is something that a host can choose.
type Setting = protocol.Setting

// A setting's name and choices are typed in commands and links.
var (
	settingName = lazy.Regexp(`^[a-z][a-z0-9-]{1,23}$`)
	choiceName  = lazy.Regexp(`^[a-z0-9][a-z0-9_.-]{0,23}$`)
)

func checkSetting(s *Setting) error {
	_, allowsUsual := s.Accept(s.Usual())
	_, allowsParty := s.Accept(cmp.Or(s.Party, s.Usual()))
	switch {
	case !settingName().MatchString(s.Name):
		return errors.New("needs a name of 2 to 24 small letters, digits and dashes")
	case len(s.Choices) > protocol.MaxOffers ||
		slices.ContainsFunc(s.Choices, func(choice string) bool { return !choiceName().MatchString(choice) }):
		return fmt.Errorf("may have up to %d choices, each a word of up to 24 small letters and digits", protocol.MaxOffers)
	case len(s.Choices) == 0 && !s.Text && (s.Least < 0 || s.Most <= s.Least || s.Most > math.MaxUint16):
		return fmt.Errorf("needs Choices, or a Least and a larger Most from 0 to %d", math.MaxUint16)
	case !allowsUsual:
		return fmt.Errorf("has the Default %q, which it does not allow", s.Default)
	case !allowsParty:
		return fmt.Errorf("has %q for a party, which it does not allow", s.Party)
	}
	return nil
}

// Values are the values of a mode's Settings, written as the query of a URL so that they can be compared and stored.
type Values string

// ValuesFrom returns a value for each of the mode's Settings: what get has for its name, or else the setting's default.
func (m *Mode) ValuesFrom(get func(name string) string) Values {
	values := url.Values{}
	for _, setting := range m.Settings {
		values.Set(setting.Name, cmp.Or(get(setting.Name), setting.Usual()))
	}
	return Values(values.Encode())
}

// Get returns the value of a setting. It panics if no setting has the name, so that a misspelling is noticed.
func (v Values) Get(name string) string {
	values := v.parse()
	if !values.Has(name) {
		panic(fmt.Sprintf("there is no setting %q: Mode.Settings has %q", name, slices.Sorted(maps.Keys(values))))
	}
	return values.Get(name)
}

// Int is Get for a number. It panics if the setting has Choices that are not numbers.
func (v Values) Int(name string) int {
	n, err := strconv.Atoi(v.Get(name))
	if err != nil {
		panic(fmt.Sprintf("the setting %q is not a number: read it with Get", name))
	}
	return n
}

func (v Values) parse() url.Values {
	values, _ := url.ParseQuery(string(v)) // malformed pairs are left out
	return values
}
