--!strict
local Rules = {}

function Rules.on_player_joined(_: typeof(Rules), player: number)
	assert(world.spawn("swimmer.scene.json").Networked).owner = player
end

return Rules
