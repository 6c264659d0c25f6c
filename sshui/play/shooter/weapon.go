package shooter

import (
	"sallyport/match/shooter"
	"sallyport/sshui/play/canvas"
)

// inHand is each weapon as its holder sees it, with the muzzle at the middle of the top.
var inHand = [...]picture{
	shooter.Pistol: {
		"....ii....",
		"...slls...",
		"...slls...",
		"...slls...",
		"..isllsi..",
		"..iissii..",
		"..iiiiii..",
		".##iiii##.",
		".###ii###.",
		"##########",
		"##########",
	},
	shooter.MachineGun: {
		"......ii......",
		"......ss......",
		".....issi.....",
		".....illi.....",
		"....iissii....",
		"....isllsi....",
		".yyyisllsi....",
		".yyiisllsii...",
		"..#iissssii...",
		".##iiiiiiii##.",
		"###iiiiiiii###",
		"###iiiiiiii###",
	},
	shooter.Shotgun: {
		".....ll.....",
		".....ls.....",
		"....ilsi....",
		"....ilsi....",
		"...bilsib...",
		"..#bilsib...",
		".##bilsibb..",
		".##billsib..",
		"###iillsii..",
		"##.iissssii.",
		"##.ibbbbbbi#",
		"#..bbbbbbbb#",
	},
	shooter.DoubleShotgun: {
		"....ii..ii....",
		"....lsiils....",
		"...llsiills...",
		"...llsiills...",
		"...llsiills...",
		"..bllsiillsb..",
		".#bllsiillsb..",
		"##bllsiillsbb.",
		"##biiiyyiiibb.",
		"##bbbbbbbbbbb#",
		"#.bbbbbbbbbbb#",
	},
	shooter.PlasmaRifle: {
		".....l..l.....",
		".....lccl.....",
		"....slwwls....",
		"....cccccc....",
		"...ssllllss...",
		"...cccccccc...",
		"..sssllllsss..",
		"..cccccccccc..",
		".#sssllllsss#.",
		"##iisllllsii##",
		"##iiiiiiiiii##",
	},
	shooter.RocketLauncher: {
		"......iiii......",
		".....ikkkki.....",
		"....ivvvvvvi....",
		".ii.ivvvvvvi....",
		".ciiooooooooi...",
		".iiivvvvvvvvi...",
		"..ivvvvvvvvvvi..",
		"..ivvvvvvvvvvi..",
		"#iiiiiiiiiiiiii.",
		"#ivvvvvvvvvvvvi#",
		"#ivvvvvvvvvvvvi#",
	},
	shooter.Saw: {
		"......ww......",
		".....wlls.....",
		".....sllw.....",
		".....wlls.....",
		".....sllw.....",
		"....wllls.....",
		"....slllsw....",
		"..iiiiiiiiii..",
		".#iooooooooi#.",
		"##oooiiiiooo##",
		"##oooooooooo##",
		"##oooooooooo##",
	},
}

// drawWeapon draws the weapon in hand. It does not sway, which would redraw it in every frame.
func drawWeapon(c *canvas.Canvas, weapon shooter.WeaponID, firing bool, glove canvas.Color) {
	// rowsToAPixel keeps the weapon to about a quarter of the picture's height.
	const rowsToAPixel = 22.0
	p := inHand[weapon]
	if p == nil {
		return
	}
	scale := float64(c.Height) / rowsToAPixel
	if scale > 0.8 {
		scale = float64(round(scale)) // whole pixels keep its lines even
	}
	width, height := scale*float64(len(p[0])), scale*float64(len(p))
	middle, top := float64(c.Width/2+c.Width/10), float64(2*(c.Height-1))-height
	if firing {
		if muzzle, size := muzzleFlash(weapon), 5*scale; muzzle != nil {
			scaledPicture{picture: muzzle, left: middle - size/2, top: top - size*0.6, width: size, height: size}.draw(c, nil)
		}
		top += scale
	}
	scaledPicture{picture: p, own: glove, left: middle - width/2, top: top, width: width, height: height}.draw(c, nil)
}

func muzzleFlash(weapon shooter.WeaponID) picture {
	switch weapon {
	case shooter.Saw:
		return nil
	case shooter.PlasmaRifle:
		return plasma
	}
	return flash
}
