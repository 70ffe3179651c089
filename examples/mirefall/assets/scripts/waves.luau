--!strict
-- Each wave's banner, and the foes that rise in it.

local TOAD = "prefabs/toad.scene.json"
local SPITCAP = "prefabs/spitcap.scene.json"
local CRAYFISH = "prefabs/crayfish.scene.json"

return {
	{ title = "The pools stir", foes = { TOAD, TOAD, TOAD, TOAD, TOAD } },
	{ title = "Spores on the wind", foes = { TOAD, SPITCAP, TOAD, CRAYFISH, TOAD, SPITCAP, TOAD } },
	{ title = "The mire boils", foes = { CRAYFISH, TOAD, TOAD, SPITCAP, CRAYFISH, TOAD, SPITCAP, TOAD, CRAYFISH, TOAD } },
	{ title = "The Mire King wakes", foes = { "prefabs/king.scene.json" } },
}
