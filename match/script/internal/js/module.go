package js

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"

	"sallyport/protocol/lazy"
)

// OwnPrefix begins the name of a module that is not the author's. Errors never point into such a module.
const OwnPrefix = "sallyport:"

// Import runs a module and all that it imports, and returns its exports. An error is a *Fault.
func (vm *VM) Import(name string, source []byte) (Value, error) {
	vm.begin()
	module, err := vm.checked(vm.eval(name, source)) // which also loads what it imports
	if err != nil {
		return module, inFile(name, err)
	}
	definition := uintptr(payloadOf(module.v))
	done, err := vm.checked(lib.XJS_EvalFunction(vm.tls, vm.context, module.v))
	if err != nil {
		return done, inFile(name, err)
	}
	defer vm.Free(done)
	switch lib.XJS_PromiseState(vm.tls, vm.context, done.v) {
	case lib.EJS_PROMISE_REJECTED:
		return Undefined, inFile(name, vm.fault(Value{lib.XJS_PromiseResult(vm.tls, vm.context, done.v)}))
	case lib.EJS_PROMISE_PENDING:
		return Undefined, &Fault{File: name, Text: "a game's rules cannot await anything"}
	}
	return vm.checked(lib.XJS_GetModuleNamespace(vm.tls, vm.context, definition))
}

// Link checks the syntax and the imports of a module and of all that it imports, and runs none of them.
func Link(files map[string][]byte, name string) error {
	// The engine links only on its way to running, so the first module to run throws.
	const stop, linked = ".stop.js", "all is linked"
	files = maps.Clone(files)
	files[stop] = fmt.Appendf(nil, "throw %q;", linked)
	_, err := New(files).Import(OwnPrefix+"link", fmt.Appendf(nil, "import './%s'; import './%s';", stop, name))
	if fault, ok := errors.AsType[*Fault](err); ok && fault.Text == linked {
		return nil
	}
	return err
}

// importerOf returns where a name is first imported from a module, or nothing.
func (vm *VM) importerOf(name, module string) (file string, line int) {
	statement := regexp.MustCompile(`\{[^{}]*` + regexp.QuoteMeta(name) + `[^{}]*\}\s*from\s*['"][^'"]*` +
		regexp.QuoteMeta(path.Base(module)))
	for _, file = range slices.Sorted(maps.Keys(vm.files)) {
		if found := statement.Find(vm.files[file]); found != nil {
			return file, LineOf(vm.files[file], string(found))
		}
	}
	return "", 0
}

// listExport matches export const [a, b] =, of which the engine would export nothing.
var listExport = lazy.Regexp(`(?m)^export +(const|let|var) *\[([\w$, ]+)\] *=`)

func (vm *VM) eval(name string, source []byte) (module lib.TJSValue) {
	if path.Ext(name) == ".json" {
		source = append([]byte("export default "), source...)
	}
	source = listExport().ReplaceAll(source, []byte("export { $2 }; $1 [$2] ="))
	vm.withCString(string(source), func(text uintptr) {
		vm.withCString(name, func(file uintptr) {
			const flags = lib.MJS_EVAL_TYPE_MODULE | lib.MJS_EVAL_FLAG_COMPILE_ONLY
			module = lib.XJS_Eval(vm.tls, vm.context, text, lib.Size_t(len(source)), file, flags)
		})
	})
	return module
}

// resolve returns the file that an import names. It takes only what a browser would find too.
func (vm *VM) resolve(_ *libc.TLS, _, importer, imported, _ uintptr) (name uintptr) {
	from, written := libc.GoString(importer), libc.GoString(imported)
	file := path.Join(path.Dir(from), written)
	var problem string
	switch _, exists := vm.files[file]; {
	case !strings.HasPrefix(written, "./") && !strings.HasPrefix(written, "../"):
		problem = "a game imports only its own files, by a path such as ./cards.js"
	case !exists:
		problem = "the game's folder has no such file. Write its whole name, with capitals as they are"
	case path.Ext(file) == ".json" && !json.Valid(vm.files[file]):
		problem = "it is not JSON"
	default:
		vm.withCString(file, func(p uintptr) { name = lib.Xjs_strdup(vm.tls, vm.context, p) })
		return name
	}
	vm.unresolved = &Fault{
		File: from, Line: LineOf(vm.files[from], written), Text: fmt.Sprintf("cannot import %q: %s", written, problem),
	}
	vm.throw(vm.unresolved.Text)
	return 0
}

func (vm *VM) load(_ *libc.TLS, _, name, _ uintptr) (definition uintptr) {
	file := libc.GoString(name)
	module := vm.eval(file, vm.files[file])
	if tagOf(module) == lib.EJS_TAG_EXCEPTION {
		return 0
	}
	vm.Free(Value{module}) // the VM's list of modules keeps it
	return uintptr(payloadOf(module))
}
