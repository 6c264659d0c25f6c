//go:build unix

package userfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestOnlyARegularFileWithinTheLimitIsRead(t *testing.T) {
	const limit = 1 << 10
	t.Chdir(t.TempDir())
	err := errors.Join(
		os.WriteFile("full", make([]byte, limit), 0o600), os.Symlink("full", "link"),
		os.WriteFile("over", make([]byte, limit+1), 0o600), syscall.Mkfifo("pipe", 0o600),
	)
	if err != nil {
		t.Fatal(err)
	}
	if content, err := Read("link", limit); len(content) != limit || err != nil {
		t.Errorf("read %d bytes: %v", len(content), err)
	}
	for path, want := range map[string]string{
		"over": "is larger than", "pipe": "is not a regular", "/dev/zero": "is not a regular", ".": "is not a regular",
	} {
		if _, err := Read(path, limit); err == nil || !strings.HasPrefix(err.Error(), path+" "+want) {
			t.Errorf("%s: %v", path, err)
		}
	}
	if _, err := Read(filepath.Join("no", "such"), limit); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}
