package backend

// BackupCommand returns a line for a shell that takes a backup, given what reaches the console. Only its owner can read
// the file, and the previous backup stays unless the new one is whole.
func BackupCommand(ssh string) string {
	return `new=$(mktemp sallyport.tar.XXXXXX) && ` + ssh + ` -T backup > "$new" && mv "$new" sallyport.tar`
}
