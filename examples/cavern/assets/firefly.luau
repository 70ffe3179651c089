--!strict
-- Lights the duck's way: it follows by the shortest path around the rock, and then hovers.

local Firefly = { speed = 5, velocity = vector.zero }

type Firefly = typeof(Firefly) & { entity: Entity }

function Firefly.update(self: Firefly, dt: number)
	local cave, duck = assert(world.find("cave")), assert(world.find("duck"))
	local at = self.entity.Transform.position
	local here = tilemap.cell_at(cave, at)
	local path = tilemap.find_path(cave, here, tilemap.cell_at(cave, duck.Transform.position), { diagonals = true })
	local goal = tilemap.center_of(cave, if path and #path > 3 then path[1] else here)
	local flutter = vector.create(math.cos(time.steps() / 19), math.sin(time.steps() / 13)) * 0.3
	self.velocity += ((goal + flutter - at) * self.speed - self.velocity) * 8 * dt
	self.entity.Transform.position = at + self.velocity * dt
end

return Firefly
