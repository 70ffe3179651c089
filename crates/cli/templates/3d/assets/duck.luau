-- Walks where the player steers. Change anything here, or in main.scene.json, while the game runs.

local Duck = { speed = 4, jump_speed = 7.5 }

type Duck = typeof(Duck) & { entity: Entity, heading: number }

local function face(self: Duck, way: vector, dt: number)
	local turn = (math.deg(math.atan2(way.x, way.z)) - self.heading + 180) % 360 - 180
	self.heading += turn * math.min(12 * dt, 1)
	self.entity.Transform.rotation = vector.create(0, self.heading, 0)
end

function Duck.start(self: Duck)
	self.heading = self.entity.Transform.rotation.y
end

function Duck.update(self: Duck, dt: number)
	local body, stick = self.entity.Character3d, input.axis("move")
	-- The camera looks along -Z, so up on the stick leads that way.
	local way = vector.create(stick.x, 0, -stick.y)
	local rise = if body.on_ground and input.pressed("jump") then self.jump_speed else body.velocity.y
	body.velocity = way * self.speed + vector.create(0, rise, 0)

	local is_walking = vector.magnitude(way) > 0.1
	if is_walking then
		face(self, way, dt)
	end
	local is_flying = not body.on_ground and rise ~= 0
	animation.play(self.entity, if is_flying then "Flap" elseif is_walking then "Walk" else "Idle")

	if self.entity.Transform.position.y < -6 then
		self.entity.Transform.position = vector.create(0, 3, 4)
		body.velocity = vector.zero
	end
	if input.pressed("quit") then
		game.quit()
	end
end

return Duck
