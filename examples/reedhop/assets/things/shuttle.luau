--!strict
-- Glides out by `travel` and back. With an `animated` body, it carries what stands on it.

local Shuttle = { travel = vector.create(5, 0), seconds = 2.2, rest = 0.3 }

type Shuttle = typeof(Shuttle) & { entity: Entity }

function Shuttle.start(self: Shuttle)
	local from = self.entity.Transform.position
	timer.loop(self, {
		{ field = "Transform.position", to = from + self.travel, seconds = self.seconds, ease = "sine_in_out" },
		{ seconds = self.rest },
		{ field = "Transform.position", to = from, seconds = self.seconds, ease = "sine_in_out" },
		{ seconds = self.rest },
	})
end

return Shuttle
