package match

// A Skill is how well a bot plays.
type Skill uint8

// The skills.
const (
	Easy Skill = iota
	Normal
	Hard
)

// Skills lists them all, the weakest first.
func Skills() []Skill { return []Skill{Easy, Normal, Hard} }

// String returns the skill's name.
func (s Skill) String() string { return [...]string{"easy", "normal", "hard"}[s] }
