package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"fmt"
	"html"
	"io"
	"io/fs"
	"maps"
	"mime"
	"path"
	"slices"
	"strings"

	quickgzip "github.com/klauspost/compress/gzip"

	"sallyport/protocol/lazy"
)

//go:embed static
var static embed.FS

const (
	staticRoot  = "/static/"
	pageName    = "index.html"
	resultsName = "results/page.html"
	mainName    = "main.js"
	previewName = "preview.jpg"
)

// These come before package mime, which asks the host: a browser will not run a module that some host's
// table calls text/plain.
var contentTypes = map[string]string{
	".css":         "text/css; charset=utf-8",
	".html":        "text/html; charset=utf-8",
	".jpg":         "image/jpeg",
	".js":          "text/javascript; charset=utf-8",
	".mjs":         "text/javascript; charset=utf-8",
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

	hasOwnPreview bool // the game's files include a preview picture
}

type file struct {
	contentType   string
	plain, zipped content
	framedBy      string // who may show it in a frame, as a security policy puts it; by default nobody
}

type content struct {
	bytes []byte
	etag  string
}

func readAll(tree fs.FS) (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(tree, name)
		}
		return err
	})
}

// newBundle lays a game's files, if there are any, over ours.
func newBundle(game fs.FS) *bundle {
	ours, _ := fs.Sub(static, "static") // the name is a valid one
	sources, _ := readAll(ours)         // embedded files cannot fail to be read
	for name, source := range sources {
		sources[name] = shortened(name, source)
	}
	var theirs map[string][]byte
	if game != nil {
		theirs, _ = readAll(game) // Check has reported any error
		maps.Copy(sources, theirs)
	}

	b := &bundle{files: map[string]file{}, hasOwnPreview: theirs[previewName] != nil}
	zipper, _ := gzip.NewWriterLevel(nil, gzip.BestCompression) // it fails only for an unknown level
	version := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		b.files[name] = newFile(name, sources[name], zipper)
		version.Write([]byte(name + b.files[name].plain.etag))
	}
	b.root = fmt.Sprintf("%s%x/", staticRoot, version.Sum(nil)[:6])
	if theirs[pageName] == nil {
		sources[pageName] = bytes.Replace(sources[pageName], []byte(gameLinksMark), []byte(gameLinks(sources)), 1)
	}
	for _, name := range []string{pageName, resultsName} {
		b.files[name] = newFile(name, bytes.ReplaceAll(sources[name], []byte(staticRoot), []byte(b.root)), zipper)
	}
	return b
}

// gameLinksMark is where our page takes gameLinks.
const gameLinksMark = "<!-- the games' style sheets, and every module -->\n"

var imported = lazy.Regexp(`(?:from|import) ['"](\.[^'"]+)['"]`)

// gameLinks links the style sheets that lie beside the games' modules. It also names each module that main.js leads to:
// left to itself, a browser learns of one only from the one that imports it, a round trip later.
func gameLinks(sources map[string][]byte) string {
	modules, folders := []string{mainName}, map[string]bool{}
	for i := 0; i < len(modules); i++ {
		folder := path.Dir(modules[i])
		folders[folder] = folder != "shell"
		for _, found := range imported().FindAllSubmatch(sources[modules[i]], -1) {
			if name := path.Join(folder, string(found[1])); sources[name] != nil && !slices.Contains(modules, name) {
				modules = append(modules, name)
			}
		}
	}
	var links strings.Builder
	link := func(rel, name string) {
		fmt.Fprintf(&links, "<link rel=\"%s\" href=\"%s\">\n", rel, html.EscapeString(staticRoot+name))
	}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if path.Ext(name) == ".css" && folders[path.Dir(name)] {
			link("stylesheet", name)
		}
	}
	for _, name := range modules {
		link("modulepreload", name)
	}
	return links.String()
}

var previewTags = lazy.Regexp(`<meta [^>]*(/preview\.jpg|summary_large_image)">\n`)

// pageAt gives the preview's picture a whole URL, since chat programs take no other.
func (b *bundle) pageAt(name string, at Place) file {
	origin, base := html.EscapeString(at.Origin), html.EscapeString(at.Base)+"/"
	moved := strings.NewReplacer(`href="/`, `href="`+base, `src="/`, `src="`+base, `content="/`, `content="`+origin+base)
	page := string(b.files[name].plain.bytes)
	if at.Game != "" {
		page = strings.Replace(page, "Come and play Sallyport", "Come and play "+html.EscapeString(at.Game), 1)
	}
	if at.Picture != "" {
		page = strings.Replace(page, b.root+previewName, staticRoot+html.EscapeString(at.Picture), 1)
	} else if at.Game != "" && !b.hasOwnPreview { // our picture is of another game
		page = previewTags().ReplaceAllString(page, "")
	}
	zipper, _ := quickgzip.NewWriterLevel(nil, quickgzip.StatelessCompression) // it runs for each visit
	return newFile(name, []byte(moved.Replace(page)), zipper)
}

var (
	indent = lazy.Regexp(`(?m)^ +`)
	// styleGap matches the space that a style sheet does not need. Before a colon or a bracket, a space has a meaning.
	styleGap = lazy.Regexp(`[;\s]*(\})\s*|\s*([{;,])\s*|(:)\s+`)
)

// shortened returns one of our files without what only its reader needs.
func shortened(name string, source []byte) []byte {
	switch path.Ext(name) {
	case ".js":
		return withoutComments(source)
	case ".css":
		return styleGap().ReplaceAll(withoutComments(source), []byte("$1$2$3"))
	case ".html", ".svg":
		return indent().ReplaceAll(source, nil)
	}
	return source
}

// comments matches a line's indent with a comment that follows it, and a JSDoc type anywhere. Only a string of several
// lines could be taken for such a comment, and a test sees to it that no module has such a string.
var comments = lazy.Regexp(`(?m)^ *(//.*|/\*(?s:.*?)\*/)?|/\*\* @type \{.*?\} \*/`)

// withoutComments spares players the types and explanations, which are a third of the download. Lines keep their
// numbers, so that a browser's errors point into the source.
func withoutComments(module []byte) []byte {
	return comments().ReplaceAllFunc(module, func(comment []byte) []byte {
		return bytes.Repeat([]byte("\n"), bytes.Count(comment, []byte("\n")))
	})
}

// A zipper is a writer of either gzip package.
type zipper interface {
	io.WriteCloser
	Reset(io.Writer)
}

func newFile(name string, plain []byte, zipper zipper) file {
	var zipped bytes.Buffer
	zipper.Reset(&zipped)
	_, _ = zipper.Write(plain) // a Buffer takes everything
	_ = zipper.Close()
	return file{contentType: typeOf(name), plain: newContent(plain), zipped: newContent(zipped.Bytes())}
}

func typeOf(name string) string {
	return cmp.Or(contentTypes[path.Ext(name)], mime.TypeByExtension(path.Ext(name)), unknownType)
}

func newContent(b []byte) content {
	sum := sha256.Sum256(b)
	return content{b, fmt.Sprintf(`"%x"`, sum[:12])}
}
