package room

import (
	"slices"

	"sallyport/lobby/address"
	"sallyport/match/view"
)

// maxLeft is how many people who have left a view lists.
const maxLeft = 8

// AddLeft lists somebody who has left in a view, unless it has them already, or lists maxLeft people.
func AddLeft(v *view.Room, p view.Person) {
	same := func(listed view.Person) bool { return listed.ID == p.ID || listed.Name == p.Name }
	if len(v.Left) < maxLeft && !slices.ContainsFunc(v.People, same) && !slices.ContainsFunc(v.Left, same) {
		v.Left = append(v.Left, p)
	}
}

// NumberAddressGroups gives each person in a view the ID of the first person in the room from the same address.
func NumberAddressGroups(v *view.Room) {
	for _, list := range [][]view.Person{v.People, v.Left} {
		for i := range list {
			p, from := &list[i], address.Key(list[i].Address)
			first := slices.IndexFunc(v.People, func(q view.Person) bool { return !q.Bot && from.Contains(q.Address) })
			if first >= 0 {
				p.AddressGroup = v.People[first].ID
			} else if !p.Bot {
				p.AddressGroup = p.ID
			}
		}
	}
}
