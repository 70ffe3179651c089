-- Gives each player a duck, counts the lanterns, and starts again once all are lit.

local Rules = { dark = field.replicated(5) }

type Rules = typeof(Rules) & { entity: Entity }

function Rules.on_player_joined(self: Rules, player: number)
	local side = if player == net.players()[1] then -1 else 1
	local duck = world.spawn("duck.scene.json", vector.create(side * 0.8, -3.1, 0), vector.create(0, 0, 90))
	duck.Networked.owner = player
end

function Rules.update(self: Rules)
	local dark = 0
	for _, lantern in world.tagged("lantern") do
		dark += if lantern:script().is_lit then 0 else 1
	end
	if dark == 0 and self.dark > 0 then
		timer.after(self, 6, "start_again")
	end
	self.dark = dark
end

function Rules.start_again(self: Rules)
	game.change_scene("pond.scene.json")
end

function Rules.late_update(self: Rules)
	self.entity.Text.text = if #net.players() < 2
		then "It takes two ducks to light a lantern   ·   Waiting for a friend"
		elseif self.dark > 0 then `Meet at a lantern to light it   ·   Space scares the pike   ·   {self.dark} to go`
		else "The pond is lit. Well swum, both of you!"
end

return Rules
