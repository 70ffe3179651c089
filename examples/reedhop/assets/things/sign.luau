--!strict
-- Shows its words while the hero is near.

local Sign = { words = field.entity() }

type Sign = { entity: Entity, words: Entity }

local function grow(self: Sign, size: number, ease: Ease)
	local scale = vector.one * size
	timer.cancel_all(self)
	timer.tween(self, { entity = self.words, field = "Transform.scale", to = scale, seconds = 0.25, ease = ease })
end

function Sign.start(self: Sign)
	self.words.Transform.scale = vector.zero
end

function Sign.on_sensor_enter(self: Sign)
	grow(self, 1, "back_out")
end

function Sign.on_sensor_exit(self: Sign)
	grow(self, 0, "quad_in")
end

return Sign
