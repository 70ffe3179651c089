--!strict
-- A foe's attack from afar: a spore, lobbed at where a knight stands.

local Combat = require("./combat")
local Spore = require("./spore")

local Spit = {}

type Spit = typeof(Spit) & { entity: Entity }

function Spit.attack(self: Spit)
	animation.play(self.entity, "Attack")
end

function Spit.on_animation_event(self: Spit, event: AnimationEvent)
	if event.name == "strike" then
		sound.play_from("sounds/spit.ogg", self.entity, { near = 12 })
		local knight = Combat.nearest(self.entity, "knight")
		if knight and net.is_server() then
			Spore.lob(self.entity:to_world(vector.create(0, 1.6, 0)), knight:world_position())
		end
	end
end

return Spit
