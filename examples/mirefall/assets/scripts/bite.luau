--!strict
-- A foe's attack on what is just in front of it.

local Combat = require("./combat")

local Bite = { damage = 8, ahead = 1.1, radius = 0.7, pitch = 1 }

type Bite = typeof(Bite) & { entity: Entity }

function Bite.attack(self: Bite)
	animation.play(self.entity, "Attack")
end

function Bite.on_animation_event(self: Bite, event: AnimationEvent)
	if event.name == "wind_up" then
		sound.play_from("sounds/croak.ogg", self.entity, { pitch = self.pitch, near = 10 })
	elseif event.name == "strike" then
		Combat.strike(self.entity, "knights", Combat.ahead(self.entity, self.ahead), self.radius, self.damage)
	end
end

return Bite
