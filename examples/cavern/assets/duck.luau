--!strict
-- Walks, jumps, digs, and gathers crystals.

local Duck = { speed = 6, jump = 14 }

type Duck = typeof(Duck) & { entity: Entity }

local function find(name: string): Entity
	return assert(world.find(name))
end

-- The outermost two rings of cells keep the duck in.
local function dig(cell: vector)
	local cave = find("cave")
	local size = tilemap.describe(cave).size
	if tilemap.is_solid(cave, cell) and math.min(cell.x, cell.y, size.x - 1 - cell.x, size.y - 1 - cell.y) >= 2 then
		tilemap.paint(cave, "Rock", cell, nil)
		find("rubble"):teleport(tilemap.center_of(cave, cell))
		find("rubble"):burst(30)
		camera.shake(0.35)
	end
end

function Duck.start(self: Duck)
	self.entity:teleport(find("Start"):world_position())
end

function Duck.update(self: Duck, dt: number)
	local body, sprite, steer = self.entity.Character2d, self.entity.Sprite, input.axis("move")
	local across = body.velocity.x + (steer.x * self.speed - body.velocity.x) * 14 * dt
	body.velocity = vector.create(across, if input.pressed("jump") and body.on_ground then self.jump else body.velocity.y)
	body.drop_through = steer.y < -0.5
	if steer.x ~= 0 then
		sprite.flip_x = steer.x < 0
	end
	animation.play(self.entity, if steer.x ~= 0 then "walk" else "stand")

	if input.pressed("dig") then
		local ahead = vector.create(if sprite.flip_x then -1 else 1, 0)
		local way = if math.abs(steer.y) > 0.5 then vector.create(0, math.sign(steer.y)) else ahead
		dig(tilemap.cell_at(find("cave"), self.entity.Transform.position + way))
	end
	find("score").Label.values = { left = #world.tagged("crystal") }
end

function Duck.on_sensor_enter(_: Duck, touch: SensorEnter)
	if touch.other.exists and touch.other:has_tag("crystal") then
		touch.other:despawn()
	end
end

return Duck
