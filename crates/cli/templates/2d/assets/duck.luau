-- Swims where the player steers. Change `speed` in main.scene.json, or anything here, while the game runs.

local Duck = { speed = 4, velocity = vector.zero }

type Duck = typeof(Duck) & { entity: Entity }

local LOWEST = vector.create(-7, -3.5, 0)
local HIGHEST = vector.create(7, 2.5, 0)

function Duck.update(self: Duck, dt: number)
	self.velocity += (input.axis("move") * self.speed - self.velocity) * 5 * dt

	local transform = self.entity.Transform
	transform.position = vector.clamp(transform.position + self.velocity * dt, LOWEST, HIGHEST)
	if vector.magnitude(self.velocity) > 0.1 then
		transform.rotation = vector.create(0, 0, math.deg(math.atan2(self.velocity.y, self.velocity.x)))
	end
end

return Duck
