package sshui

import "testing"

func TestSSHCommand(t *testing.T) {
	for public, want := range map[string]string{
		"host:2222": "ssh -p 2222 host", "host:22": "ssh host", "host": "ssh host",
		"[::1]:2222": "ssh -p 2222 ::1", "[::1]": "ssh ::1", "::1": "ssh ::1",
	} {
		if got := sshCommand(public); got != want {
			t.Errorf("sshCommand(%q) = %q, want %q", public, got, want)
		}
	}
}
