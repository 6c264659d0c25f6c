package js

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	lib "modernc.org/libquickjs"

	"sallyport/match/script/internal/tree"
	"sallyport/protocol/lazy"
)

// A Fault is something that a script has done wrong.
type Fault struct {
	File string // empty if it is not known
	Line int    // 0 if it is not known
	Text string
}

func (f *Fault) Error() string {
	switch {
	case f.File == "":
		return f.Text
	case f.Line == 0:
		return f.File + ": " + f.Text
	}
	return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Text)
}

// LineOf returns the line at which some text first stands, or 0.
func LineOf(source []byte, text string) int {
	before, _, found := bytes.Cut(source, []byte(text))
	if !found {
		return 0
	}
	return 1 + bytes.Count(before, []byte("\n"))
}

// inFile sets the File of a fault that has none.
func inFile(name string, err error) error {
	if fault, ok := errors.AsType[*Fault](err); ok && fault.File == "" {
		fault.File = name
	}
	return err
}

// checked returns the result of a call into the engine, or what that call has thrown.
func (vm *VM) checked(result lib.TJSValue) (Value, error) {
	switch {
	case tagOf(result) == lib.EJS_TAG_EXCEPTION:
		return Undefined, vm.fault(Value{lib.XJS_GetException(vm.tls, vm.context)})
	case vm.full: // the script has caught the error, but another machine might have had the memory
		return Undefined, vm.fault(Undefined)
	}
	return Value{result}, nil
}

// frame matches a line of a stack, such as "at step (rules.js:12:5)", or "at rules.js:3:1" for a syntax error.
var frame = lazy.Regexp(`(?m)^ +at (?:.* \()?(.+?):(\d+)(?::\d+)?\)?$`)

// noExport matches the one error of linking, to which the engine gives no place.
var noExport = lazy.Regexp(`Could not find export '(.+)' in module '(.+)'`)

// fault frees what was thrown, and describes it.
func (vm *VM) fault(thrown Value) *Fault {
	defer vm.Free(thrown)
	if vm.unresolved != nil {
		return vm.unresolved
	}
	f, endless := new(Fault), vm.ranFor > MaxTime
	vm.begin() // what follows may run the script's own toString

	var places []Fault // in the author's files, from the innermost
	if tagOf(thrown.v) == lib.EJS_TAG_OBJECT {
		for _, found := range frame().FindAllStringSubmatch(vm.describe(vm.Get(thrown, "stack")), -1) {
			if line, _ := strconv.Atoi(found[2]); vm.files[found[1]] != nil { // the line is digits
				places = append(places, Fault{File: found[1], Line: line})
			}
		}
	}
	if places = slices.Compact(places); len(places) > 0 {
		*f = places[0]
	}
	switch {
	case vm.full:
		f.Text = fmt.Sprintf("the rules need more than their %d MB of memory", MaxMemory>>20)
	case endless:
		f.Text = fmt.Sprintf("this has run for over %v, so it may be an endless loop", MaxTime)
	default:
		const mostBytes = 300
		f.Text = vm.describe(Value{lib.XDupValue(vm.tls, vm.context, thrown.v)})
		f.Text = strings.ToValidUTF8(f.Text[:min(len(f.Text), mostBytes)], "")
		f.Text = strings.Replace(f.Text, "InternalError: stack overflow", "the recursion is too deep, and may be endless", 1)
	}
	if len(places) > 1 {
		f.Text += fmt.Sprintf(", called from %s:%d", places[1].File, places[1].Line)
	}
	if missing := noExport().FindStringSubmatch(f.Text); missing != nil && f.File == "" {
		f.File, f.Line = vm.importerOf(missing[1], missing[2])
	}
	return f
}

// describe frees a value, and returns it as JavaScript's String would.
func (vm *VM) describe(v Value) string {
	defer vm.Free(v)
	return vm.readText(v.v, tree.Value{}).Text()
}
