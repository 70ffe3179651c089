-- Tweens its transform. The body is `animated`, so it carries what stands on it.

local Lift = { rise = 6.9 }

type Lift = typeof(Lift) & { entity: Entity }

function Lift.start(self: Lift)
	local bottom = self.entity.Transform.position.y
	timer.loop(self, {
		{ seconds = 1.5 },
		{ field = "Transform.position.y", to = bottom + self.rise, seconds = 3, ease = "sine_in_out" },
		{ seconds = 1.5 },
		{ field = "Transform.position.y", to = bottom, seconds = 3, ease = "sine_in_out" },
	})
end

return Lift
