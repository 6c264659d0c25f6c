package shooter

import (
	"sallyport/arenas"
	"sallyport/match/shooter"
	"sallyport/sshui/play/canvas"
)

func color(rgb uint32, xterm, ansi, ink uint8) canvas.Color {
	return canvas.Color{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), Xterm: xterm, ANSI: ansi, Ink: ink}
}

var (
	black  = canvas.Panel
	iron   = color(0x2c2c34, 235, 4, 3)
	steel  = color(0x687080, 242, 7, 3)
	silver = color(0xb0b8c4, 249, 7, 4)
	white  = color(0xffffff, 231, 15, 4)
	red    = color(0xe82020, 160, 9, 4)
	orange = color(0xff8820, 208, 9, 4)
	gold   = color(0xffd860, 221, 11, 4)
	green  = color(0x58d868, 77, 10, 4)
	olive  = color(0x587038, 64, 2, 3)
	cyan   = color(0x70e0ff, 117, 14, 4)
	brown  = color(0x7c4820, 94, 3, 3)
)

// A picture is rows of equal length, with a letter of inks for each pixel. A dot is clear, and # is the colour of
// whoever it belongs to.
type picture []string

var inks = [128]canvas.Color{
	'k': black, 'i': iron, 's': steel, 'l': silver, 'w': white, 'r': red, 'o': orange, 'y': gold, 'g': green,
	'v': olive, 'c': cyan, 'b': brown,
}

// A figure faces the player with a visor and a gun, and turns its back with a pack.
var (
	figureFront = picture{
		"..####..",
		"..kkkk..",
		"..####..",
		".######.",
		"########",
		"###ii###",
		"###ii###",
		".######.",
		".iiiiii.",
		".##..##.",
		".##..##.",
		".##..##.",
		".ii..ii.",
	}
	figureBack = picture{
		"..####..",
		"..####..",
		"..####..",
		".######.",
		"##ssss##",
		"##ssss##",
		"########",
		".######.",
		".iiiiii.",
		".##..##.",
		".##..##.",
		".##..##.",
		".ii..ii.",
	}
	figureSide = picture{ // facing right
		"....####....",
		"....##kk....",
		"....####....",
		"...#####....",
		"..s######...",
		"..s###iiiiii",
		"..s#####i...",
		"...#####....",
		"...iiiii....",
		"...#####....",
		"...##.###...",
		"..###..##...",
		"..iii..iii..",
	}
	figureFallen = picture{
		"...####.....",
		"k#.####i###i",
		"##r####i###i",
	}
	shieldRing = picture{
		"...cccccc...",
		"..c......c..",
		".c........c.",
		"c..........c",
		"c..........c",
		"c..........c",
		"c..........c",
		"c..........c",
		"c..........c",
		"c..........c",
		"c..........c",
		"c..........c",
		".c........c.",
		"..c......c..",
	}
)

var (
	flash  = picture{"o..y..o", ".oyyyo.", ".ywwwy.", "yywwwyy", ".ywwwy.", ".oyyyo.", "o..y..o"}
	plasma = picture{".cc.", "cwwc", "cwwc", ".cc."}
	rocket = picture{".oo.", "oyyo", "oyyo", ".oo."}
)

// An animation is pictures that follow each other, and how wide they are.
type animation struct {
	width    float64
	pictures []picture
}

var (
	spark       = animation{0.07, []picture{{"y"}, {"o"}}}
	blood       = animation{0.12, []picture{{".r..", "rrr.", ".rrr", "r.r."}, {"r..r", "..r.", "r...", "...r"}}}
	plasmaBurst = animation{0.35, []picture{plasma, {"c..c", "....", "....", "c..c"}}}
	explosion   = animation{1.5, []picture{
		{".........", ".........", "...yyy...", "..ywwwy..", "..ywwwy..", "..ywwwy..", "...yyy...", ".........", "........."},
		{"...ooo...", ".ooyyyoo.", ".oyyyyyo.", "oyywwwyyo", "oyywwwyyo", "oyywwwyyo", ".oyyyyyo.", ".ooyyyoo.", "...ooo..."},
		{"..ii.ii..", ".iooiooi.", "iooo.oooi", "io.....oi", ".o.....o.", "io.....oi", ".oo...oo.", "..oo.oo..", "........."},
	}}
)

// An item is how a pickup looks.
type item struct {
	name    string
	width   float64
	color   canvas.Color // for # in its picture, and on a map
	picture picture
}

var (
	medkit  = picture{"wwwwwww", "www#www", "ww###ww", "www#www", "wwwwwww"}
	ammoBox = picture{"#.#.#", "#.#.#", "vvvvv", "v###v"}

	// items names every weapon, and so has the pistol too, which no arena holds.
	items = map[arenas.Item]item{
		arenas.SmallMedkit: {"small medkit", 0.3, green, medkit},
		arenas.LargeMedkit: {"large medkit", 0.48, green, medkit},
		arenas.Bullets:     {"bullets", 0.28, gold, ammoBox},
		arenas.Shells:      {"shells", 0.28, red, ammoBox},
		arenas.Charges:     {"charges", 0.28, cyan, ammoBox},
		arenas.Rockets:     {"rockets", 0.28, orange, ammoBox},

		itemOf(shooter.Pistol): {"pistol", 0.3, silver, picture{"####", "i..."}},
		arenas.MachineGun:      {"machine gun", 0.6, gold, picture{"..llllll..", "iillllllll", "i..i.##...", ".....##..."}},
		arenas.Shotgun:         {"shotgun", 0.6, red, picture{"...lllllll", "bbbl###...", "bb........"}},
		arenas.DoubleShotgun:   {"double shotgun", 0.6, red, picture{"...lllllll", "bbb#llllll", "bb.#bbb..."}},
		arenas.PlasmaRifle:     {"plasma rifle", 0.6, cyan, picture{"..l#l#l#..", "lll#l#l#ww", "ll.i......"}},
		arenas.RocketLauncher:  {"rocket launcher", 0.7, orange, picture{"lvvvvvvv#.", "lvvvvvvv##", "...i..i..."}},
		arenas.Saw:             {"saw", 0.6, orange, picture{"i###.l.l.l", "i###llllll", ".###l.l.l."}},
	}
)

func itemOf(weapon shooter.WeaponID) arenas.Item {
	return arenas.MachineGun + arenas.Item(weapon) - arenas.Item(shooter.MachineGun)
}

func weaponName(weapon shooter.WeaponID) string { return items[itemOf(weapon)].name }
