--!strict
-- Slides the camera's view towards where its target runs.

local LookAhead = { metres = 2, rate = 0.25 }

type LookAhead = typeof(LookAhead) & { entity: Entity }

function LookAhead.update(self: LookAhead, dt: number)
	local follow = self.entity.CameraFollow
	local across = assert(follow.target).Character2d.velocity.x
	local ahead = math.clamp(follow.offset.x + across * self.rate * dt, -self.metres, self.metres)
	follow.offset = vector.create(ahead, follow.offset.y)
end

return LookAhead
