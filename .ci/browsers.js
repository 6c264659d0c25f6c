// The oldest browsers in which the page works. index.html and docs/playing.md name them too.
export const browsers = ["safari >= 15.4", "ios_saf >= 15.4", "chrome >= 108", "firefox >= 121"];
