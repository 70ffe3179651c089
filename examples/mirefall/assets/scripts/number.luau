--!strict
-- The damage of a blow, which jumps up and fades. Each machine makes its own.

local Number = {}

type Number = typeof(Number) & { entity: Entity }

function Number.start(self: Number)
	local top = self.entity.Transform.position.y + 0.9
	timer.tween(self, { field = "Transform.position.y", to = top, seconds = 0.7, ease = "cubic_out" })
	timer.sequence(self, { { seconds = 0.45 }, { field = "Style.opacity", to = 0, seconds = 0.25, call = "vanish" } })
end

function Number.vanish(self: Number)
	self.entity:despawn()
end

return Number
