--!strict
-- Slides a sprite that repeats, so that water flows.

local Current = { speed = -0.4 }

type Current = typeof(Current) & { entity: Entity }

function Current.update(self: Current, dt: number)
	self.entity.Transform.position += vector.create(self.speed * dt, 0)
end

return Current
