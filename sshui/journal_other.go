//go:build !unix

package sshui

func stdoutIsJournal() bool { return false }
