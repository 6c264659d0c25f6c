package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"fmt"
	"html"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"
)

//go:embed static
var static embed.FS

const (
	staticRoot = "/static/"
	pageName   = "index.html"
)

// Package mime asks the host, and a browser will not run a module that some host's table calls text/plain.
var contentTypes = map[string]string{
	".css":         "text/css; charset=utf-8",
	".html":        "text/html; charset=utf-8",
	".jpg":         "image/jpeg",
	".js":          "text/javascript; charset=utf-8",
	".json":        "application/json",
	".png":         "image/png",
	".svg":         "image/svg+xml",
	".webmanifest": "application/manifest+json",
}

const unknownType = "application/octet-stream"

// A bundle is all that is served.
type bundle struct {
	root  string          // the path below which the page names this version's files
	files map[string]file // by their paths below it
}

type file struct {
	contentType   string
	plain, zipped content
}

type content struct {
	bytes []byte
	etag  string
}

// prepared does its work at the first request, which a server without browsers never gets.
var prepared = sync.OnceValue(func() *bundle {
	tree, err := fs.Sub(static, "static")
	if err != nil {
		panic(err) // the name is a valid one
	}
	b, err := newBundle(tree)
	if err != nil {
		panic(err) // it all happens in memory
	}
	return b
})

func newBundle(tree fs.FS) (*bundle, error) {
	b := &bundle{files: map[string]file{}}
	zipper, _ := gzip.NewWriterLevel(nil, gzip.BestCompression) // it fails only for an unknown level
	version := sha256.New()
	// Left to itself, a browser learns of each module only from the one that imports it, a round trip later.
	var preloads strings.Builder
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		plain, err := fs.ReadFile(tree, name)
		if path.Ext(name) == ".js" {
			fmt.Fprintf(&preloads, "  <link rel=\"modulepreload\" href=%q>\n", staticRoot+name)
		}
		if isSource(name) {
			plain = withoutComments(plain)
		}
		b.files[name] = newFile(name, plain, zipper)
		version.Write([]byte(name + b.files[name].plain.etag))
		return err
	})
	b.root = fmt.Sprintf("%s%x/", staticRoot, version.Sum(nil)[:6])
	page := strings.Replace(string(b.files[pageName].plain.bytes), "</head>", preloads.String()+"</head>", 1)
	b.files[pageName] = newFile(pageName, []byte(strings.ReplaceAll(page, staticRoot, b.root)), zipper)
	return b, err
}

// pageAt gives the preview's picture a whole URL, since chat programs take no other.
func (b *bundle) pageAt(origin, base string) file {
	origin, base = html.EscapeString(origin), html.EscapeString(base)+"/"
	moved := strings.NewReplacer(`href="/`, `href="`+base, `src="/`, `src="`+base, `content="/`, `content="`+origin+base)
	return newFile(pageName, []byte(moved.Replace(string(b.files[pageName].plain.bytes))), gzip.NewWriter(nil))
}

func isSource(name string) bool { return path.Ext(name) == ".js" || path.Ext(name) == ".css" }

// leadingComment matches a line's indent, and a comment that follows it. Only a string of several lines could be taken
// for one, and a test sees to it that no module has such a string.
var leadingComment = regexp.MustCompile(`(?m)^ *(//.*|/\*(?s:.*?)\*/)?`)

// withoutComments spares players the types and explanations, which are a third of the download. Lines keep their
// numbers, so that a browser's errors point into the source.
func withoutComments(module []byte) []byte {
	return leadingComment.ReplaceAllFunc(module, func(comment []byte) []byte {
		return bytes.Repeat([]byte("\n"), bytes.Count(comment, []byte("\n")))
	})
}

func newFile(name string, plain []byte, zipper *gzip.Writer) file {
	var zipped bytes.Buffer
	zipper.Reset(&zipped)
	_, _ = zipper.Write(plain) // a Buffer takes everything
	_ = zipper.Close()
	return file{cmp.Or(contentTypes[path.Ext(name)], unknownType), newContent(plain), newContent(zipped.Bytes())}
}

func newContent(b []byte) content {
	sum := sha256.Sum256(b)
	return content{b, fmt.Sprintf(`"%x"`, sum[:12])}
}
