--!strict
-- Walks to and fro, and turns at walls and ledges.

local Patrol = { speed = 1.6, heading = -1 }

type Patrol = typeof(Patrol) & { entity: Entity }

local GROUND: QueryFilterInput = { layers = { "default" } }

function Patrol.update(self: Patrol)
	local ahead = vector.create(self.heading, 0)
	local middle = self.entity:world_position() + vector.create(0, 0.3)
	local wall = physics2d.cast_ray(middle, ahead, 0.6, GROUND)
	local floor = physics2d.cast_ray(middle + ahead * 0.5, vector.create(0, -1), 0.5, GROUND)
	if wall or not floor then
		self.heading = -self.heading
	end
	self.entity.RigidBody2d.velocity = vector.create(self.heading * self.speed, 0)
	self.entity.Sprite.flip_x = self.heading < 0
end

return Patrol
