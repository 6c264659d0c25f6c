package settings

import (
	"cmp"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"sallyport/match"
)

// Flags is a flag for each setting, to embed in a grammar for kong. It must be made by NewFlags.
type Flags struct {
	Values any `embed:""` // a struct with a field for each row
}

// NewFlags returns flags that are not set. defaults has those that the command uses in place of the table's.
// Those in noEnvironment are not read from the environment, where a value may be meant for another command.
func NewFlags(modes []match.Mode, defaults Settings, noEnvironment ...string) Flags {
	var fields []reflect.StructField
	for _, row := range For(modes) {
		kind, placeholder, help := reflect.TypeFor[*string](), strings.ToUpper(row.Name), row.Help
		switch {
		case row.Most > 0:
			kind, placeholder = reflect.TypeFor[*int](), "N"
		case row.text == nil: // its choices are the same in every mode
			placeholder = strings.Join(row.Choices(nil, nil), "|")
		}
		if row.Name == "mode" && len(modes) > 0 {
			help += " One of: " + strings.Join(names(modes, modeName), ", ") + "."
		}
		if usual := cmp.Or(row.Get(defaults), row.Default); usual != "" {
			help += " Default: " + usual + "."
		}
		tag := fmt.Sprintf("name:%q placeholder:%q help:%q", row.Name, placeholder, help)
		if slices.Contains(noEnvironment, row.Name) {
			tag += ` env:"-"`
		}
		name := fmt.Sprint("Row", len(fields))
		fields = append(fields, reflect.StructField{Name: name, Type: kind, Tag: reflect.StructTag(tag)})
	}
	return Flags{reflect.New(reflect.StructOf(fields)).Interface()}
}

// given returns the value of the flag for row i, or nothing if it was not given.
func (f Flags) given(i int) string {
	field := reflect.ValueOf(f.Values).Elem().Field(i)
	if field.IsNil() {
		return ""
	}
	return fmt.Sprint(field.Elem())
}

// Over returns base with the flags that were given in it. A number that is 0 leaves the table's default.
func (f Flags) Over(base Settings) Settings {
	for i, field := range slices.Collect(reflect.TypeOf(f.Values).Elem().Fields()) {
		row := Row{Name: field.Tag.Get("name")} // a mode's own
		if i < len(Table) {
			row = Table[i]
		}
		switch value := f.given(i); {
		case value == "0" && row.Most > 0:
			row.Set(&base, row.Default)
		case value != "":
			row.Set(&base, value)
		}
	}
	return base
}

// Query returns the flags that were given, as the query of /create.
func (f Flags) Query() url.Values { return Query(f.Over(Settings{})) }

// CheckLeast refuses a number below its row's least, for a command that must not take 0 for the default.
func (f Flags) CheckLeast() error {
	for i, row := range Table {
		if n, err := strconv.Atoi(f.given(i)); err == nil && row.Least > 0 && n < row.Least {
			return fmt.Errorf("--%s must be at least %d, not %d", row.Name, row.Least, n)
		}
	}
	return nil
}
